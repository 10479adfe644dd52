//! Lines that belong to a function itself, whatever has been inlined into it.

use operf_profile::{Function, Image};

use crate::{Binaries, SourceLine};

impl Binaries {
    /// The line of `function` that is running at a link-time address. In the code of a function
    /// that it has inlined, this is the line of the call.
    pub fn line_within(
        &self,
        image: &Image,
        function: &Function,
        address: u64,
    ) -> Option<SourceLine> {
        let found = self.ask_sources(image, |sources| {
            let mut chain = sources.inlined(address);
            // Only a function that is not inlined covers any addresses itself.
            let is_host = address.wrapping_sub(function.address) < function.size;
            match chain.iter().position(|inlined| !is_host && inlined.name == function.name) {
                Some(own) => chain.swap_remove(own).line,
                None => chain.pop().map_or_else(|| sources.line(address), |outer| outer.call),
            }
        });
        found?.map(|found| self.share(found))
    }

    /// The line that a function's row shows. As in OProfile, it is that of the first instruction.
    /// An inlined function has no such instruction, so once inlined functions have rows, every
    /// function shows the line of its declaration.
    pub fn function_line(&self, image: &Image, function: &Function) -> Option<SourceLine> {
        match self.expansion.get() {
            Some(_) => self.declaration(image, function),
            None => self.source_line(image, function.address),
        }
    }

    /// The number of the line on which a function is declared.
    pub fn declared_line(&self, image: &Image, function: &Function) -> Option<u32> {
        self.declaration(image, function).map(|declaration| declaration.line)
    }

    /// The line of a function's declaration. Assemblers and old Go compilers state none, but their
    /// first instruction has that line.
    fn declaration(&self, image: &Image, function: &Function) -> Option<SourceLine> {
        let inlined = self.expansion.get().and_then(|it| it.copy_of(image, function));
        let found =
            self.ask_sources(image, |sources| sources.heading(function.address, inlined))?;
        let stated = found.map(|found| self.share(found));
        stated.or_else(|| self.line_within(image, function, function.address))
    }
}
