//! Gives inlined functions frames of their own.

use std::path::Path;
use std::rc::Rc;

use operf_profile::{
    Frame, Function, FunctionId, FunctionKind, ImageId, Location, LocationId, Name, Profile, Reach,
    StackId, Table,
};
use operf_symbols::InlinedFunction;
use rustc_hash::FxHashMap;

use crate::expansion::Expansion;
use crate::{Binaries, SourceLine};

/// What makes the copies of a function one function.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    image: ImageId,
    name: Name,
    /// The source file, unless the name is mangled and so is unique without it.
    file: Option<Rc<Path>>,
    overload: Option<u64>,
}

impl Identity {
    fn new(image: ImageId, name: &Name, line: Option<&SourceLine>, overload: Option<u64>) -> Self {
        let is_mangled = name.as_bytes().starts_with(b"_Z") || name.as_bytes().starts_with(b"_R");
        let file = line.filter(|_| !is_mangled).map(|line| line.file.clone());
        Self { image, name: name.clone(), file, overload }
    }
}

impl Binaries {
    /// Adds a frame inside each location within `reach` for each function that is inlined there.
    /// All copies of a function become one, including the copy that is not inlined.
    ///
    /// Only the first call has an effect. [`Self::frame_line`] then gives the lines of that
    /// profile.
    pub fn expand_inlined(&self, profile: &mut Profile, reach: Reach) {
        self.expansion.get_or_init(|| self.expand(profile, reach));
    }

    /// The line that a frame is running, which in all but the innermost is that of a call.
    pub fn frame_line(&self, location: LocationId) -> Option<&SourceLine> {
        self.expansion.get()?.lines.get(location)?.as_ref()
    }

    fn expand(&self, profile: &mut Profile, reach: Reach) -> Expansion {
        let is_used = reach.locations(profile);
        let mut expansion = Expansion::of(profile);
        let mut functions = FxHashMap::<Identity, FunctionId>::default();
        let mut is_known = profile.functions.map(|_| false);
        let mut chains = Vec::new();
        // First find the inlined functions at each location. The functions that contain them are
        // registered in this pass, so that their inlined copies can join them in the next.
        for (id, location) in profile.locations.iter().filter(|&(id, _)| is_used[id]) {
            // A function that another tool's file merely names has no address to ask about.
            let is_compiled =
                |&host: &FunctionId| profile.functions[host].kind == FunctionKind::Compiled;
            let Some(host) = location.function.filter(is_compiled) else { continue };
            let image = &profile.images[location.image];
            let address = profile.link_address(id);
            let Some(chain) = self.ask_sources(image, |sources| sources.inlined(address)) else {
                continue;
            };
            let line = match chain.last() {
                Some(outermost) => outermost.call.clone().map(|call| self.share(call)),
                None => self.source_line(image, address),
            };
            if !is_known[host] {
                is_known[host] = true;
                let identity = Identity::new(
                    location.image,
                    &profile.functions[host].name,
                    line.as_ref(),
                    None,
                );
                functions.entry(identity).or_insert(host);
            }
            expansion.lines[id] = line;
            if !chain.is_empty() {
                chains.push((id, address, chain));
            }
        }
        if chains.is_empty() {
            return expansion;
        }

        // Then add a location for each inlined function, outermost first.
        let mut inner: Table<LocationId, Vec<LocationId>> = profile.locations.map(|_| Vec::new());
        for (id, address, chain) in chains {
            let Location { image, offset, .. } = profile.locations[id];
            for InlinedFunction { name, overload, line, copy, .. } in chain.into_iter().rev() {
                let line = line.map(|line| self.share(line));
                let identity = Identity::new(image, &name, line.as_ref(), overload);
                let function = *functions.entry(identity).or_insert_with(|| {
                    let function = Function {
                        kind: FunctionKind::Compiled,
                        ..Function::new(image, name, offset, 0, address)
                    };
                    expansion.add_copy(&profile.images[image], &function, copy);
                    profile.functions.push(function)
                });
                let location = profile.locations.push(Location::new(image, offset, Some(function)));
                inner[id].push(location);
                expansion.lines.push(line);
            }
        }
        expand_stacks(profile, &inner);
        expansion
    }
}

/// Rebuilds the stacks with the frames that `inner` gives inside each location, outermost first.
fn expand_stacks(profile: &mut Profile, inner: &Table<LocationId, Vec<LocationId>>) {
    let mut stacks = Table::<StackId, Frame>::default();
    let mut moved = Table::<StackId, StackId>::default();
    for &Frame { caller, location } in profile.stacks.rows() {
        let mut innermost = stacks.push(Frame { caller: caller.map(|id| moved[id]), location });
        for &location in &inner[location] {
            innermost = stacks.push(Frame { caller: Some(innermost), location });
        }
        moved.push(innermost);
    }
    profile.stacks = stacks;
    for sample in &mut profile.observations {
        sample.stack = moved[sample.stack];
    }
    for timing in &mut profile.timings {
        timing.path = moved[timing.path];
    }
    // An arc has no room for more frames, so each end becomes the innermost function there.
    for arc in &mut profile.arcs {
        for end in [&mut arc.caller, &mut arc.callee] {
            *end = inner[*end].last().copied().unwrap_or(*end);
        }
    }
}
