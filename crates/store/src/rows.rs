//! Checks the rows of a file, in any format, on their way into a sum. Nothing in a file is trusted,
//! and all that is sound is kept.
//!
//! In a file, rows refer to each other by *number*. In an undamaged file a row's number is also its
//! id in the sum. Once a row is lost the two differ, and whatever refers to a lost row is dropped
//! too.

use operf_profile::{
    CallArc, Dated, FileOffset, Frame, Function, FunctionId, Id, Image, ImageId, LabelSet,
    LabelSetId, Location, LocationId, Metric, MetricId, Observation, SegmentSum, StackId,
};

/// Consecutive rows that were kept, after one that was lost.
#[derive(Clone, Copy)]
struct KeptRange {
    first_number: usize,
    first_id: usize,
    count: usize,
}

/// Maps the row numbers of one table to ids. A row that was lost has no id.
pub struct Ids<I> {
    /// How many rows at the start have their numbers as ids.
    intact: usize,
    /// The rows after those, in order.
    later: Vec<KeptRange>,
    /// How many rows there have been, kept or lost.
    len: usize,
    id: std::marker::PhantomData<I>,
}

impl<I> Default for Ids<I> {
    fn default() -> Self {
        Self { intact: 0, later: Vec::new(), len: 0, id: std::marker::PhantomData }
    }
}

impl<I: Id> Ids<I> {
    #[inline]
    pub fn get(&self, number: u32) -> Option<I> {
        let number = number as usize;
        if number < self.intact {
            return Some(I::from_index(number));
        }
        let after = self.later.partition_point(|range| range.first_number <= number);
        let range = self.later[after.checked_sub(1)?];
        let within = number - range.first_number;
        (within < range.count).then(|| I::from_index(range.first_id + within))
    }

    /// Like [`Self::get`], for a row number that has the type of an id.
    #[inline]
    fn check(&self, unchecked: I) -> Option<I> {
        self.get(unchecked.index() as u32)
    }

    /// The row that lies `rows` before the next one.
    #[inline]
    pub fn back(&self, rows: u32) -> Option<I> {
        self.get(u32::try_from(self.len).ok()?.checked_sub(rows)?)
    }

    /// Records the id of the next row, or its loss. Returns `None` if it was lost.
    #[inline]
    fn push(&mut self, id: Option<I>) -> Option<()> {
        let number = self.len;
        self.len += 1;
        let id = id?.index();
        match self.later.last_mut() {
            None if number == self.intact && id == self.intact => self.intact += 1,
            Some(last)
                if number == last.first_number + last.count && id == last.first_id + last.count =>
            {
                last.count += 1
            }
            _ => self.later.push(KeptRange { first_number: number, first_id: id, count: 1 }),
        }
        Some(())
    }

    /// Takes the rows up to `size` as lost. Fails if there are more than that already.
    fn skip_to(&mut self, size: u32) -> Option<()> {
        if self.len > size as usize {
            return None;
        }
        self.len = size as usize;
        Some(())
    }
}

/// A segment that is being read. Each method returns `None` if its row refers to one that is missing.
pub struct Rows {
    pub sum: SegmentSum,
    pub metrics: Ids<MetricId>,
    pub images: Ids<ImageId>,
    pub functions: Ids<FunctionId>,
    pub locations: Ids<LocationId>,
    pub stacks: Ids<StackId>,
    pub label_sets: Ids<LabelSetId>,
}

impl Rows {
    pub fn new(sum: SegmentSum) -> Self {
        Self {
            sum,
            metrics: Ids::default(),
            images: Ids::default(),
            functions: Ids::default(),
            locations: Ids::default(),
            stacks: Ids::default(),
            label_sets: Ids::default(),
        }
    }

    /// Takes what a chunk says of the tables' sizes before it. Rows that we lack were lost.
    pub fn skip_to(&mut self, sizes: [u32; 6]) -> Option<()> {
        let [metrics, images, functions, locations, stacks, label_sets] = sizes;
        self.metrics.skip_to(metrics)?;
        self.images.skip_to(images)?;
        self.functions.skip_to(functions)?;
        self.locations.skip_to(locations)?;
        self.stacks.skip_to(stacks)?;
        self.label_sets.skip_to(label_sets)
    }

    pub fn add_metric(&mut self, metric: Metric) -> Option<()> {
        self.metrics.push(Some(self.sum.tables().metrics.push(metric)))
    }

    pub fn add_image(&mut self, image: Image) -> Option<()> {
        self.images.push(Some(self.sum.tables().images.push(image)))
    }

    pub fn add_function(
        &mut self,
        image: u32,
        row: impl FnOnce(ImageId) -> Function,
    ) -> Option<()> {
        let row = self.images.get(image).map(row);
        self.functions.push(row.map(|row| self.sum.tables().functions.push(row)))
    }

    /// Adds a location that has no function.
    pub fn add_location(&mut self, image: u32, offset: FileOffset) -> Option<()> {
        let row = self.images.get(image).map(|image| Location::new(image, offset, None));
        self.locations.push(row.map(|row| self.sum.tables().locations.push(row)))
    }

    /// Adds a location `distance` bytes into a function.
    #[inline]
    pub fn add_location_in(
        &mut self,
        function: Option<FunctionId>,
        distance: u64,
        line: u32,
    ) -> Option<()> {
        let tables = self.sum.tables();
        self.locations.push(function.map(|id| {
            let Function { image, start, .. } = tables.functions[id];
            let offset = FileOffset(start.0.wrapping_add(distance));
            tables.locations.push(Location { image, offset, function, line })
        }))
    }

    /// Adds a frame. `caller` is how many rows back its caller lies, or 0 if it has none.
    #[inline]
    pub fn add_frame(&mut self, caller: u32, location: u32) -> Option<()> {
        let caller = if caller == 0 { Some(None) } else { self.stacks.back(caller).map(Some) };
        let frame = caller.zip(self.locations.get(location));
        let stacks = &mut self.sum.tables().stacks;
        self.stacks.push(frame.map(|(caller, location)| stacks.push(Frame { caller, location })))
    }

    /// Adds a label set, which `add` puts into the sum.
    pub fn add_label_set(
        &mut self,
        application: u32,
        row: impl FnOnce(ImageId) -> LabelSet,
        add: fn(&mut SegmentSum, LabelSet) -> LabelSetId,
    ) -> Option<()> {
        let row = self.images.get(application).map(row);
        self.label_sets.push(row.map(|row| add(&mut self.sum, row)))
    }

    /// Replaces the row numbers in an observation with ids.
    #[inline]
    pub fn check(&self, Dated { observation: row, slices }: Dated) -> Option<Dated> {
        let observation = Observation {
            metric: self.metrics.check(row.metric)?,
            labels: self.label_sets.check(row.labels)?,
            stack: self.stacks.check(row.stack)?,
            tally: row.tally,
        };
        Some(Dated { observation, slices })
    }

    pub fn add_arc(
        &mut self,
        [metric, labels, caller, callee]: [u32; 4],
        count: u64,
    ) -> Option<()> {
        self.sum.add_arc(CallArc {
            metric: self.metrics.get(metric)?,
            labels: self.label_sets.get(labels)?,
            caller: self.locations.get(caller)?,
            callee: self.locations.get(callee)?,
            count,
        });
        Some(())
    }
}
