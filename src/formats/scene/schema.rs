//! A JSON Schema for scene files, made from the declarations that read them.

use super::text::top_level;
use crate::document::Color;
use crate::parameter::{self, Field, Limits, Notation};
use serde_json::{Map, Value, json};

/// A JSON Schema (draft 7) for scene files, from which editors complete and explain keys.
///
/// It knows each key's type and range, but not the rules that join several keys.
pub fn json_schema() -> String {
    let mut root = schema(&top_level(), Limits::ANY);
    root["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    root["title"] = json!("Lissom scene");
    format!("{root:#}")
}

fn schema(notation: &Notation, limits: Limits) -> Value {
    let number = |kind| json!({ "type": kind, "minimum": limits.min, "maximum": limits.max });
    match notation {
        Notation::Number => number("number"),
        Notation::Whole => number("integer"),
        Notation::Flag => json!({ "type": "boolean" }),
        Notation::Text => json!({ "type": "string" }),
        Notation::Color => json!({ "type": "string", "pattern": "^#?([0-9a-fA-F]{3}){1,2}$" }),
        Notation::Any => json!({}),
        Notation::Words(words) => json!({ "enum": words }),
        Notation::List(item, lengths) => {
            let mut list = json!({ "type": "array", "items": schema(item, limits) });
            if *lengths.end() < usize::MAX {
                (list["minItems"], list["maxItems"]) =
                    (json!(lengths.start()), json!(lengths.end()));
            }
            list
        }
        Notation::Either(forms) => {
            json!({ "anyOf": forms.iter().map(|form| schema(form, limits)).collect::<Value>() })
        }
        Notation::Named(item) => {
            json!({ "type": "object", "additionalProperties": schema(item, limits) })
        }
        Notation::Table(fields) => {
            let keys = fields.iter().map(|field| (field.key.to_owned(), property(field, limits)));
            let properties: Map<_, _> = keys.collect();
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
    }
}

fn property(field: &Field, inherited: Limits) -> Value {
    let mut property = schema(&field.notation, field.limits.unwrap_or(inherited));
    property["description"] = json!(field.about.concat().trim());
    if let Some(default) = field.default.and_then(|value| written(value, &field.notation)) {
        property["default"] = default;
    }
    property
}

fn written(value: parameter::Value, notation: &Notation) -> Option<Value> {
    use parameter::Value::*;
    // By way of its digits, so that 0.1 is not shown as 0.10000000149.
    let short = |number: f32| number.to_string().parse::<Value>().ok();
    match (value, notation) {
        (Number(number), _) => short(number),
        (Whole(whole), _) => Some(json!(whole)),
        (Flag(flag), _) => Some(json!(flag)),
        (Choice(index), Notation::Words(words)) => Some(json!(words.get(usize::from(index))?)),
        (Choice(_), _) => None,
        (Vector(srgb), Notation::Color) => Some(json!(Color::from_srgb(srgb))),
        (Vector(vector), Notation::List(_, lengths)) => {
            vector.to_array().into_iter().take(*lengths.end()).map(short).collect()
        }
        (Vector(vector), _) => vector.to_array().into_iter().map(short).collect(),
    }
}
