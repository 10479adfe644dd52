//! The rows of the tables, and their forms in the model. This file is version 1 of the schema:
//! ids are hashes of these columns, so a change to one needs a new version.

use operf_profile::{
    Address, Aliases, Bounds, FileIdentity, FileOffset, Function, FunctionKind, FunctionSource,
    Image, ImageKind, Label, LabelSet, LabelValue, Location, Machine, Marker, Metric, Name, Naming,
    Pid, ProfileBuilder, Rate, Unit,
};

use crate::binary::{Date, DateTime, Value, row};

/// The version of the schema.
pub const VERSION: u32 = 1;

pub const HOST: &str = "host";
pub const SERVICE: &str = "service";

/// The id of whatever these bytes describe.
pub fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}

/// The id of a row whose own id and day are still 0.
pub fn id_of(row: &impl Value) -> u64 {
    let mut bytes = Vec::new();
    row.write(&mut bytes);
    hash(&bytes)
}

row! {
    /// What a shard knows of the database. It is written once, when the other tables are there.
    pub struct MetaRow {
        version: u32,
        /// A random number, which tells this shard's tables from any that were there before.
        id: u64,
        /// Empty for a single server.
        cluster: String,
        shards: u32,
        /// When this shard replaced one that had held samples; otherwise 0.
        replaced: DateTime,
    }
}

row! {
    /// What one window saw of a series and a stack within one slice of time.
    pub struct SampleRow {
        service: Name,
        time: DateTime,
        stack: u64,
        series: u64,
        /// The time from the slice's start to the window's. It keeps apart the windows that share a
        /// slice.
        lag_ms: i64,
        /// Negative where a window retracts samples.
        samples: i64,
        weight: i64,
    }
}

row! {
    /// A stack. Its frames are in two parallel arrays, outermost first.
    pub struct StackRow {
        day: Date,
        service: Name,
        stack: u64,
        functions: Vec<u64>,
        /// Each frame's offset in its function; for a function that is only a name, the line.
        positions: Vec<u32>,
    }
}

row! {
    /// A function, or code without one.
    pub struct FunctionRow {
        day: Date,
        function: u64,
        name: Name,
        image: ImageColumns,
        /// One of the constants of this type.
        kind: u8,
        start: u64,
        size: u64,
        address: u64,
        file: Option<Name>,
        first_line: u32,
        aliases: Vec<Name>,
        aliases_cut: bool,
    }
}

row! {
    /// An event and a set of labels of one recording.
    pub struct SeriesRow {
        day: Date,
        series: u64,
        recording: u64,
        host: Name,
        service: Name,
        thread: Name,
        /// The keys of the labels other than those above. Their values are in `label_values`.
        label_keys: Vec<Name>,
        label_values: Vec<Name>,
        application: ImageColumns,
        event: MetricColumns,
    }
}

row! {
    /// A window. Its row is inserted last, so it shows that all of its samples are there.
    pub struct WindowRow {
        /// The start of the slice in which it begins.
        time: DateTime,
        recording: u64,
        start_ns: u64,
        end_ns: u64,
        slice_seconds: u32,
        host: Name,
        machine: MachineColumns,
        samples: u64,
        lost: u64,
        lost_notices: u64,
        unmapped: u64,
        truncated: u64,
        throttled: Vec<String>,
        /// Each note as JSON. `note_texts` has its words, for a reader that does not know its kind.
        notes: Vec<String>,
        note_texts: Vec<String>,
    }
}

row! {
    pub struct MachineColumns {
        kernel: String,
        cpu_type: String,
        cpu_name: String,
        cpu_mhz: f64,
    }
}

row! {
    pub struct ImageColumns {
        path: Name,
        kind: String,
        /// In hexadecimal.
        build_id: String,
        size: Option<u64>,
        mtime: Option<i64>,
        fingerprint: Option<u32>,
        /// Why the recorder could not read it.
        unavailable: Option<String>,
    }
}

row! {
    pub struct MetricColumns {
        name: String,
        description: String,
        code: Option<u32>,
        unit_mask: u32,
        mask_description: String,
        rate: u64,
        is_frequency: bool,
        unit: String,
        kernel: bool,
        user: bool,
        has_stacks: bool,
    }
}

/// The process and the addresses of JIT code differ on every host, and are not sent.
const JIT: ImageKind = ImageKind::Anonymous { tgid: Pid(0), start: Address(0), last: Address(0) };

const IMAGE_KINDS: [(&str, ImageKind); 6] = [
    ("file", ImageKind::File),
    ("kernel", ImageKind::Kernel),
    ("module", ImageKind::Module),
    ("vdso", ImageKind::Vdso),
    ("source", ImageKind::Source),
    ("label", ImageKind::Label),
];

const UNITS: [(&str, Unit); 4] = [
    ("count", Unit::Count),
    ("bytes", Unit::Bytes),
    ("cpu_nanoseconds", Unit::CpuNanoseconds),
    ("wall_nanoseconds", Unit::WallNanoseconds),
];

fn word_for<T: PartialEq>(words: &[(&'static str, T)], value: T) -> Option<&'static str> {
    words.iter().find(|row| row.1 == value).map(|row| row.0)
}

fn meaning_of<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|row| row.0 == word).map(|row| row.1)
}

impl ImageColumns {
    /// Keeps only as much of the file's identity as tells its build, so that all copies of a file
    /// give equal rows.
    pub fn of(image: &Image) -> Self {
        let FileIdentity { ref build_id, size, mtime, fingerprint } = image.identity;
        let kind = match image.kind {
            ImageKind::Marker(_) => "marker",
            kind => word_for(&IMAGE_KINDS, kind).unwrap_or("jit"),
        };
        Self {
            path: image.path.clone(),
            kind: kind.into(),
            build_id: hex::encode(build_id),
            size: size.filter(|_| build_id.is_empty()),
            mtime: mtime.filter(|_| build_id.is_empty() && fingerprint.is_none()),
            fingerprint,
            unavailable: match &image.naming {
                Naming::Unavailable(reason) => Some(reason.clone()),
                Naming::Stored | Naming::FromFile => None,
            },
        }
    }

    pub fn into_model(self) -> Image {
        let kind = match &*self.kind {
            "jit" => Some(JIT),
            "marker" => Marker::named(self.path.as_bytes()).map(ImageKind::Marker),
            word => meaning_of(&IMAGE_KINDS, word),
        };
        let Self { path, size, mtime, fingerprint, .. } = self;
        let build_id = hex::decode(self.build_id).unwrap_or_default();
        Image {
            path,
            kind: kind.unwrap_or(ImageKind::Label),
            identity: FileIdentity { build_id, size, mtime, fingerprint },
            naming: self.unavailable.map_or(Naming::Stored, Naming::Unavailable),
        }
    }
}

impl MetricColumns {
    pub fn of(metric: &Metric) -> Self {
        let (Rate::Period(rate) | Rate::Frequency(rate)) = metric.rate;
        Self {
            name: metric.name.clone(),
            description: metric.description.clone(),
            code: metric.code,
            unit_mask: metric.unit_mask,
            mask_description: metric.mask_description.clone(),
            rate,
            is_frequency: matches!(metric.rate, Rate::Frequency(_)),
            unit: word_for(&UNITS, metric.unit).unwrap_or_default().into(),
            kernel: metric.kernel,
            user: metric.user,
            has_stacks: metric.has_stacks,
        }
    }

    pub fn into_model(self) -> Metric {
        let rate = if self.is_frequency { Rate::Frequency } else { Rate::Period };
        let bare = Metric::new(&self.name, meaning_of(&UNITS, &self.unit).unwrap_or(Unit::Count));
        let Self { description, code, unit_mask, mask_description, .. } = self;
        let Self { kernel, user, has_stacks, .. } = self;
        let rate = rate(self.rate);
        Metric {
            description,
            code,
            unit_mask,
            mask_description,
            rate,
            kernel,
            user,
            has_stacks,
            ..bare
        }
    }
}

impl MachineColumns {
    pub fn of(machine: &Machine) -> Self {
        let Machine { kernel, cpu_type, cpu_name, cpu_mhz, .. } = machine.clone();
        Self { kernel, cpu_type, cpu_name, cpu_mhz }
    }
}

impl SeriesRow {
    /// Leaves out the ids of processes, threads and CPUs, as each would make a series of its own,
    /// and command lines, which may hold secrets.
    pub fn of(recording: u64, metric: &Metric, labels: &LabelSet, application: &Image) -> Self {
        let mut row = Self {
            recording,
            thread: labels.thread_name.clone(),
            application: ImageColumns::of(application),
            event: MetricColumns::of(metric),
            ..Self::default()
        };
        for Label { key, value } in &labels.others {
            let value = match value {
                LabelValue::Text(text) => text.clone(),
                LabelValue::Number(..) => value.to_string().into(),
            };
            match key.as_bytes() {
                key if key == HOST.as_bytes() => row.host = value,
                key if key == SERVICE.as_bytes() => row.service = value,
                _ => {
                    row.label_keys.push(key.clone());
                    row.label_values.push(value);
                }
            }
        }
        row
    }

    /// What goes into [`LabelSet::others`].
    pub fn labels(&self) -> Vec<Label> {
        let own = [(HOST.into(), &self.host), (SERVICE.into(), &self.service)];
        let own = own.into_iter().filter(|(_, value)| !value.as_bytes().is_empty());
        let pairs = own.chain(self.label_keys.iter().cloned().zip(&self.label_values));
        let label =
            |(key, value): (Name, &Name)| Label { key, value: LabelValue::Text(value.clone()) };
        let mut labels = Vec::from_iter(pairs.map(label));
        labels.sort();
        labels
    }
}

impl FunctionRow {
    /// Machine code with a symbol.
    pub const COMPILED: u8 = 0;
    /// A function that is only a name. Its positions are lines.
    pub const NAMED: u8 = 1;
    /// Machine code of which only the bounds are known.
    pub const STRIPPED: u8 = 2;
    /// Whatever else lies in the image, within 4 GB of `start`.
    pub const UNKNOWN: u8 = 3;

    /// `has_offsets` says whether the function's offset in its image means the same on other hosts.
    pub fn of(function: &Function, image: &Image, has_offsets: bool) -> Self {
        let named = Self {
            name: function.name.clone(),
            image: ImageColumns::of(image),
            kind: Self::NAMED,
            file: function.source.as_ref().map(|source| source.file.clone()),
            first_line: function.source.as_ref().map_or(0, |source| source.first_line),
            aliases: function.aliases.names().to_vec(),
            aliases_cut: function.aliases.is_cut(),
            ..Self::default()
        };
        let Function { start: FileOffset(start), size, address, .. } = *function;
        if has_offsets {
            Self { kind: Self::COMPILED, start, size, address, ..named }
        } else {
            named
        }
    }

    /// Adds the function to a profile, and returns the location of its position 0.
    pub fn add_to(self, builder: &mut ProfileBuilder) -> Location {
        let image = builder.image(self.image.into_model());
        let Self { name, size, address, first_line, .. } = self;
        let start = FileOffset(self.start);
        let kind = match self.kind {
            Self::COMPILED => Some(FunctionKind::Compiled),
            Self::NAMED => Some(FunctionKind::Named),
            _ => None,
        };
        if self.kind == Self::STRIPPED {
            builder.add_stripped(image, Bounds { start, size, address });
        }
        let source = self.file.map(|file| FunctionSource { file, first_line });
        let aliases = Aliases::new(self.aliases, self.aliases_cut);
        let function = kind.map(|kind| {
            builder.function(Function { image, name, start, size, address, kind, source, aliases })
        });
        Location::new(image, start, function)
    }
}
