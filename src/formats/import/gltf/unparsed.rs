//! What the gltf-json crate would refuse or round, and so is taken from the JSON first.

use glam::DVec3;
use gltf_json::Value;

pub(super) struct Unparsed {
    /// The crate knows no newer kinds of channel, and would refuse the file for one.
    pub animations: Vec<Value>,
    /// Each node's translation in double precision, which map coordinates need.
    pub translations: Vec<DVec3>,
}

impl Unparsed {
    pub fn take(root: &mut serde_json::Map<String, Value>) -> Self {
        let animations = match root.remove("animations") {
            Some(Value::Array(animations)) => animations,
            _ => Vec::new(),
        };
        let translation = |node: &Value| {
            let (key, first) =
                if node["matrix"].is_array() { ("matrix", 12) } else { ("translation", 0) };
            DVec3::from([0, 1, 2].map(|at| node[key][first + at].as_f64().unwrap_or_default()))
        };
        let nodes = root.get("nodes").and_then(Value::as_array).into_iter().flatten();
        Self { animations, translations: nodes.map(translation).collect() }
    }
}
