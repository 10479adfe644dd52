//! Turns the nodes of V8's tree into stacks.

use operf_profile::{
    FileOffset, Function, FunctionId, FunctionSource, Image, ImageKind, Location, Name, StackId,
};
use rustc_hash::FxHashMap;

use super::layout::{CallFrame, Node, damaged};
use crate::Problem;
use crate::assembly::{Assembly, is_source_file};

/// The image of what has no script: built-in functions, regular expressions and the collector.
const ENGINE: &str = "[v8]";

/// The stack that ends at one line of a node's function.
struct LineStack {
    stack: StackId,
    ticks: u32,
    /// The ticks of all the lines before this one.
    ticks_before: u64,
}

/// The stacks that the samples of one node go to.
///
/// V8 says how many ticks fell on each line of the function, but not which samples those were. So
/// the samples are dealt out to the lines in proportion.
pub struct NodeStacks {
    pub is_idle: bool,
    /// The lines that have ticks. There is always one, as a stack without a line stands in.
    lines: Vec<LineStack>,
    total_ticks: u64,
    /// How many samples the node has. The caller counts them before it asks for stacks.
    pub samples: u64,
    /// How many samples have been given a line.
    dealt: u64,
}

impl NodeStacks {
    /// The stack of the node's next sample.
    pub fn next_stack(&mut self) -> StackId {
        let tick =
            u128::from(self.dealt) * u128::from(self.total_ticks) / u128::from(self.samples.max(1));
        self.dealt += 1;
        let after = self.lines.partition_point(|line| u128::from(line.ticks_before) <= tick);
        self.lines[after - 1].stack
    }

    /// The stack of each line, with its part of the node's samples.
    pub fn samples_by_line(&self) -> impl Iterator<Item = (StackId, u64)> {
        let samples_up_to = move |ticks| {
            (u128::from(self.samples) * u128::from(ticks) / u128::from(self.total_ticks)) as u64
        };
        self.lines.iter().map(move |line| {
            let end = line.ticks_before + u64::from(line.ticks);
            (line.stack, samples_up_to(end) - samples_up_to(line.ticks_before))
        })
    }

    fn add_line(&mut self, stack: StackId, ticks: u32) {
        self.lines.push(LineStack { stack, ticks, ticks_before: self.total_ticks });
        self.total_ticks += u64::from(ticks);
    }
}

/// The path of a `file:` URL. Any other URL stands for itself.
fn path_of(url: &str) -> Name {
    match url.strip_prefix("file://") {
        Some(path) => Vec::from_iter(percent_encoding::percent_decode_str(path)).into(),
        None if url.is_empty() => ENGINE.into(),
        None => url.into(),
    }
}

fn function(frame: &CallFrame, assembly: &mut Assembly) -> Result<FunctionId, Problem> {
    let from_one = |number: i32| u32::try_from(number).map_or(0, |number| number + 1);
    let first_line = from_one(frame.line_number);
    let column = from_one(frame.column_number.unwrap_or(-1));
    let file = path_of(&frame.url);
    let name = match &*frame.function_name {
        "" if first_line == 0 => "(anonymous)".into(),
        "" => format!("(anonymous {}:{first_line}:{column})", Name::from(file.base_name())).into(),
        name => Name::from(name),
    };
    let image = assembly.image(Image::without_file(file.clone(), ImageKind::Label))?;
    // Node's own modules have no file, though some of their names end like one.
    let has_source = !frame.url.starts_with("node:") && is_source_file(&file);
    // The methods of two classes can share a name and a script, and in a minified script even their
    // line. So the made-up start has the column too, above the line.
    Ok(assembly.builder.function(Function {
        start: FileOffset(u64::from(column) << 32 | u64::from(first_line)),
        address: first_line.into(),
        source: has_source.then_some(FunctionSource { file, first_line }),
        ..Function::named(image, name)
    }))
}

/// A stack that ends at a line of a function. Its offset is the function's start, with this line in
/// place of the first.
fn frame(assembly: &mut Assembly, caller: Option<StackId>, id: FunctionId, line: u32) -> StackId {
    let function = &assembly.builder.profile().functions[id];
    let line = if function.source.is_some() { line } else { 0 };
    let image = function.image;
    let offset = FileOffset(function.start.0 - function.address + u64::from(line));
    let location = assembly.builder.location(Location { image, offset, function: Some(id), line });
    assembly.builder.frame(caller, location)
}

/// The position of each node's caller.
fn callers(nodes: &[Node]) -> Result<Vec<Option<usize>>, Problem> {
    let positions: FxHashMap<u32, usize> = nodes.iter().map(|node| node.id).zip(0..).collect();
    let position = |id| positions.get(id).copied().ok_or_else(|| damaged("a node is missing"));
    let mut callers = vec![None; nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        if let Some(parent) = &node.parent {
            callers[at] = Some(position(parent)?);
        }
        for child in &node.children {
            callers[position(child)?] = Some(at);
        }
    }
    Ok(callers)
}

/// How far [`stacks_by_node`] has come with a node.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    /// The node's callees continue this stack, which is empty for the root.
    Done(Option<StackId>),
}

/// The stacks of each node, by its id.
pub fn stacks_by_node(
    nodes: &[Node],
    assembly: &mut Assembly,
) -> Result<FxHashMap<u32, NodeStacks>, Problem> {
    let callers = callers(nodes)?;
    let mut visits = vec![Visit::Pending; nodes.len()];
    let mut by_id = FxHashMap::default();
    for start in 0..nodes.len() {
        // A node can be listed before its caller, so the callers that are pending go first.
        let outwards = std::iter::successors(Some(start), |&at| callers[at]);
        let pending = outwards.take_while(|&at| visits[at] == Visit::Pending);
        let pending = Vec::from_iter(pending.take(nodes.len() + 1));
        if pending.len() > nodes.len() {
            return Err(damaged("a node is its own caller"));
        }
        for at in pending.into_iter().rev() {
            let caller = match callers[at].map(|caller| visits[caller]) {
                Some(Visit::Done(stack)) => stack,
                Some(Visit::Pending) | None => None,
            };
            let (stacks, calls_from) = visit(&nodes[at], caller, assembly)?;
            visits[at] = Visit::Done(calls_from);
            by_id.insert(nodes[at].id, stacks);
        }
    }
    Ok(by_id)
}

/// Makes the stacks of a node's own samples, and the stack that its callees continue.
fn visit(
    node: &Node,
    caller: Option<StackId>,
    assembly: &mut Assembly,
) -> Result<(NodeStacks, Option<StackId>), Problem> {
    let call_frame = &node.call_frame;
    let is = |name: &str| call_frame.url.is_empty() && *call_frame.function_name == *name;
    let function = function(call_frame, assembly)?;
    // The profile does not say from which line a function called.
    let without_line = frame(assembly, caller, function, 0);

    let mut stacks = NodeStacks {
        is_idle: is("(idle)"),
        lines: Vec::new(),
        total_ticks: 0,
        samples: 0,
        dealt: 0,
    };
    for line in node.position_ticks.iter().filter(|line| line.ticks > 0) {
        let stack = frame(assembly, caller, function, line.line.try_into().unwrap_or(0));
        stacks.add_line(stack, line.ticks);
        assembly.charge(32)?;
    }
    if stacks.lines.is_empty() {
        // Most nodes come here, so leave no spare capacity.
        stacks.lines.reserve_exact(1);
        stacks.add_line(without_line, 1);
    }
    assembly.charge(size_of::<Node>() + 2 * size_of::<NodeStacks>() + 128)?;
    Ok((stacks, if is("(root)") { None } else { Some(without_line) }))
}
