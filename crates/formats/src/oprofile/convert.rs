//! Turns the sample files of an OProfile session into a profile.

use operf_events::{Catalog, CpuType};
use operf_profile::{
    CallArc, FileIdentity, FileOffset, Function, FunctionId, Image, ImageId, ImageKind, LabelSet,
    LabelSetId, Location, LocationId, Machine, Metric, MetricId, Name, Naming, Observation,
    Outcome, Pid, Profile, ProfileBuilder, Rate, Run, Tally, Tid, Unit,
};
use rustc_hash::FxHashMap;

use super::contents::{Contents, NamedFile};
use super::names::{AnonymousRange, EventName, ImageName, SampleName};
use super::sample_file::{Header, split_arc_key};
use super::stats;

/// The image that a sample file's keys refer to.
#[derive(Clone, Copy)]
struct KeyedImage {
    image: ImageId,
    /// The number to add to a key to get an offset in the image.
    base: u64,
}

pub(super) struct Converter<'a> {
    session: &'a Contents,
    builder: ProfileBuilder,
    catalog: Option<Catalog>,
    events: FxHashMap<EventName, MetricId>,
    /// The images that the names file describes. It overrides the sample files' headers.
    exported: FxHashMap<ImageName, ImageId>,
    /// The function and source line at each offset, from the names file.
    functions: FxHashMap<(ImageId, FileOffset), (FunctionId, u32)>,
    /// A header for each image. A header describes only its own file's image, so applications and
    /// callees are looked up here.
    headers: FxHashMap<&'a ImageName, &'a Header>,
    /// The label of each anonymous range, such as `[heap]`, from the flat files. The paths of call
    /// graph files have `anon` for every label.
    anonymous_labels: FxHashMap<AnonymousRange, &'a Name>,
    samples: u64,
}

impl<'a> Converter<'a> {
    pub fn new(session: &'a Contents) -> Self {
        let cpu_type = session.files.first().map(|file| file.content.header.cpu_type.to_string());
        let mut converter = Self {
            session,
            builder: ProfileBuilder::default(),
            catalog: cpu_type.and_then(|number| Catalog::of_cpu_type(&number).ok()),
            events: FxHashMap::default(),
            exported: FxHashMap::default(),
            functions: FxHashMap::default(),
            headers: FxHashMap::default(),
            anonymous_labels: FxHashMap::default(),
            samples: 0,
        };
        for NamedFile { name, content, .. } in &session.files {
            converter.headers.entry(&name.image).or_insert(&content.header);
            if let (ImageName::Anonymous { label, range }, None) = (&name.image, &name.callee) {
                converter.anonymous_labels.entry(*range).or_insert(label);
            }
        }
        if let Some(names) = &session.names {
            converter.add_names(names);
        }
        converter
    }

    /// Takes the events, images and functions of the names file.
    fn add_names(&mut self, names: &Profile) {
        for metric in names.metrics.rows() {
            let id = self.builder.metric(Metric { has_stacks: false, ..metric.clone() });
            self.events.entry(EventName::of(metric)).or_insert(id);
        }
        let images = names.images.map(|image| self.builder.image(image.clone()));
        for (id, name) in ImageName::of_all(&names.images).iter() {
            self.exported.insert(name.clone(), images[id]);
        }
        let functions = names.functions.map(|function| {
            self.builder.function(Function { image: images[function.image], ..function.clone() })
        });
        for (image, bounds) in names.stripped.iter() {
            self.builder.add_stripped(images[image], bounds);
        }
        for &Location { image, offset, function, line } in names.locations.rows() {
            if let Some(function) = function {
                self.functions
                    .entry((images[image], offset))
                    .or_insert((functions[function], line));
            }
        }
    }

    pub fn add(&mut self, NamedFile { name, content, .. }: &NamedFile) {
        let header = &content.header;
        let metric = self.metric(name, header);
        let labels = self.labels(name);
        let image = self.image(name, &name.image, Some(header), header.is_kernel);
        let callee_image = name.callee.as_ref().map(|callee| {
            let callee_header = self.headers.get(callee).copied();
            self.image(name, callee, callee_header, header.callee_is_kernel)
        });
        for &(key, count) in content.nodes.iter().filter(|(_, count)| *count > 0) {
            let count = u64::from(count);
            if let Some(callee_image) = callee_image {
                let (return_offset, callee_offset) = split_arc_key(key);
                // The files hold return addresses, and the model holds the byte before them.
                let caller = self.location(image, return_offset.saturating_sub(1));
                let callee = self.location(callee_image, callee_offset);
                self.builder.add_arc(CallArc { metric, labels, caller, callee, count });
            } else {
                let location = self.location(image, key);
                let stack = self.builder.frame(None, location);
                let tally = Tally { count, weight: count.saturating_mul(name.event.count) };
                self.builder.observe(Observation { metric, labels, stack, tally });
                self.samples = self.samples.saturating_add(count);
            }
        }
    }

    /// Makes one observation that stands for a whole file: a filter keeps it if it would keep the
    /// file's samples. Its count is `mark`, by which the caller knows it again.
    pub fn stand_in(
        &mut self,
        NamedFile { name, content, .. }: &NamedFile,
        mark: u64,
    ) -> Observation {
        let header = &content.header;
        let metric = self.metric(name, header);
        let labels = self.labels(name);
        let image = self.image(name, &name.image, Some(header), header.is_kernel);
        let location = self.location(image, 0);
        let stack = self.builder.frame(None, location);
        Observation { metric, labels, stack, tally: Tally { count: mark, weight: 0 } }
    }

    pub fn finish(mut self) -> Profile {
        if let Some(names) = &self.session.names {
            for run in &names.runs {
                self.builder.add_run(run.clone());
            }
        } else if let Some(file) = self.session.files.first() {
            let machine = machine(&file.content.header);
            let losses = stats::read(&self.session.folder);
            let outcome = Outcome { samples: self.samples, losses, ..Outcome::default() };
            self.builder.add_run(Run { machine, outcome, ..Run::default() });
        }
        self.builder.finish()
    }

    fn location(&mut self, KeyedImage { image, base }: KeyedImage, key: u64) -> LocationId {
        let offset = FileOffset(base.wrapping_add(key));
        let (function, line) = self.functions.get(&(image, offset)).copied().unzip();
        self.builder.location(Location { image, offset, function, line: line.unwrap_or(0) })
    }

    fn metric(&mut self, name: &SampleName, header: &Header) -> MetricId {
        *self.events.entry(name.event.clone()).or_insert_with(|| {
            self.builder.metric(metric(&name.event, header, self.catalog.as_ref()))
        })
    }

    fn labels(&mut self, name: &SampleName) -> LabelSetId {
        let header = self.headers.get(&name.application).copied();
        let is_kernel = header.is_some_and(|header| header.is_kernel);
        let application = self.image(name, &name.application, header, is_kernel).image;
        self.builder.label_set(LabelSet {
            tgid: name.tgid.map(Pid),
            tid: name.tid.map(Tid),
            cpu: name.cpu,
            ..LabelSet::of(application)
        })
    }

    /// Adds one of the images that the path `file` names: its application, image or callee.
    fn image(
        &mut self,
        file: &SampleName,
        name: &ImageName,
        header: Option<&Header>,
        is_kernel: bool,
    ) -> KeyedImage {
        if let Some(&image) = self.exported.get(name) {
            return KeyedImage { image, base: 0 };
        }
        match name {
            ImageName::File(path) => KeyedImage {
                image: self.builder.image(file_image(path, header, is_kernel)),
                base: 0,
            },
            ImageName::Anonymous { label, range } => {
                let label = match self.anonymous_labels.get(range) {
                    Some(&flat_label) if file.callee.is_some() => flat_label,
                    _ => label,
                };
                self.anonymous_image(label, *range)
            }
        }
    }

    /// Adds the image of an anonymous range. If the process has a `TGID.jo`, that one file is the
    /// image of all its ranges, and offsets in it are addresses.
    fn anonymous_image(&mut self, label: &Name, range: AnonymousRange) -> KeyedImage {
        let AnonymousRange { tgid, start, last } = range;
        let ending = format!("{{anon:{label}}}/{tgid}.jo");
        let object = self.session.jit_objects.iter().find(|path| path.ends_with(&ending));
        if let Some(object) = object
            && let Ok(path) = self.session.folder.join(object).canonicalize()
        {
            let image = Image::without_file(path.as_path(), ImageKind::File);
            let image = self.builder.image(Image { naming: Naming::FromFile, ..image });
            return KeyedImage { image, base: start.0 };
        }
        let kind = ImageKind::Anonymous { tgid, start, last };
        KeyedImage { image: self.builder.image(Image::without_file(label.clone(), kind)), base: 0 }
    }
}

/// The image of a file. A header does not tell a module from the kernel, so the path must: a
/// module's ends in `.ko`, or is a bare name such as `/ext4`.
fn file_image(path: &Name, header: Option<&Header>, is_kernel: bool) -> Image {
    let is_bare = path.base_name().len() + 1 == path.as_bytes().len();
    let kind = match path.as_bytes() {
        b"/no-vmlinux" => return Image::without_file(path.clone(), ImageKind::Kernel),
        b"/proc/kallsyms" => ImageKind::Kernel,
        _ if !is_kernel => ImageKind::File,
        path if path.ends_with(b".ko") || is_bare && !path.starts_with(b"/vmlinux") => {
            ImageKind::Module
        }
        _ => ImageKind::Kernel,
    };
    let mtime = header.map(|header| header.mtime.cast_signed()).filter(|&mtime| mtime != 0);
    let identity = FileIdentity { mtime, ..FileIdentity::default() };
    Image { path: path.clone(), kind, identity, naming: Naming::FromFile }
}

fn machine(header: &Header) -> Machine {
    let (cpu_type, cpu_name) = match CpuType::by_number(header.cpu_type) {
        Some(known) => (known.name, known.printed_name),
        None => (String::new(), format!("type {}", header.cpu_type)),
    };
    let cpu_mhz = if header.cpu_mhz.is_finite() { header.cpu_mhz.max(0.0) } else { 0.0 };
    Machine { cpu_type, cpu_name, cpu_mhz, ..Machine::default() }
}

fn metric(
    &EventName { ref name, count, unit_mask }: &EventName,
    header: &Header,
    catalog: Option<&Catalog>,
) -> Metric {
    let described = catalog.and_then(|catalog| catalog.describe_name(name, unit_mask));
    let (description, mask_description) =
        described.map(|found| (found.description, found.mask_description)).unwrap_or_default();
    Metric {
        description,
        code: Some(header.event),
        unit_mask,
        mask_description,
        rate: Rate::Period(count),
        has_stacks: false,
        // The files do not say which modes were sampled.
        ..Metric::new(name, Unit::Count)
    }
}
