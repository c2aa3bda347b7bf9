//! A table of fields is a function that shows each field to a [`Form`]. The form then reads the field, writes it, or
//! adds it to a schema, so that the three cannot drift apart.

use super::context::Context;
use super::error::{Faults, Read};
use super::suggest::nearest;
use super::value::Value;
use cairn_components::Fault;
use serde_json::{Map, Value as Json, json};

/// How values of a type are spelled.
pub(super) trait Kind<T> {
    fn read(&self, value: &Value, context: Context) -> Read<T>;
    fn write(&self, item: &T, context: Context) -> Json;
    fn schema(&self, context: Context) -> Json;
}

/// A type that is spelled as an object.
pub(super) trait Table: Clone {
    /// What it is, in a line.
    const ABOUT: &'static str;

    /// With the defaults, and with anything in the required fields.
    fn blank() -> Self;

    /// Shows each field to the form once.
    fn fields(&mut self, form: &mut Form);
}

pub(super) struct Form<'a> {
    pub(super) context: Context<'a>,
    pass: Pass<'a>,
}

enum Pass<'a> {
    Read(Reading<'a>),
    Write(Writing<'a>),
    Schema(Sketch),
}

struct Reading<'a> {
    object: &'a Value<'a>,
    /// Whether the item starts blank, and is not one that is being edited.
    is_fresh: bool,
    /// How many keys no field has taken yet.
    left: usize,
    /// Every name that was shown. They are kept only to explain a key that is left over.
    names: Option<Vec<&'static str>>,
    missing: Vec<&'static str>,
    faults: Faults,
}

struct Writing<'a> {
    only: Option<&'a str>,
    /// Fields with these values are left out.
    defaults: Map<String, Json>,
    written: Map<String, Json>,
}

#[derive(Default)]
struct Sketch {
    properties: Map<String, Json>,
    required: Vec<&'static str>,
    cases: Vec<Json>,
}

type Fields<'f> = &'f mut dyn FnMut(&mut Form);

/// Reads an object. If the item is not fresh, the fields that are left out stay as they are.
pub(super) fn read(object: &Value, context: Context, is_fresh: bool, fields: Fields) -> Read<()> {
    let count = object.fields()?.len();
    let mut run = |names| {
        let reading = Reading { object, is_fresh, left: count, names, missing: Vec::new(), faults: Faults::default() };
        let mut form = Form { context, pass: Pass::Read(reading) };
        fields(&mut form);
        let Pass::Read(reading) = form.pass else { unreachable!("a form keeps its pass") };
        reading
    };
    let Reading { left, mut missing, mut faults, .. } = run(None);
    if left > 0 {
        let names = run(Some(Vec::new())).names.unwrap_or_default();
        faults.note(object.allow_only(&names));
        // A misspelt key is one fault, not two.
        for (key, _) in object.fields()?.filter(|(key, _)| !names.contains(key)).take(names.len()) {
            missing.retain(|name| nearest(key, &names) != Some(name));
        }
    }
    missing.into_iter().for_each(|name| faults.add(object.refuse_field(name, "is missing")));
    faults.finish()
}

/// Writes all fields or `only` one. For a file, those that are as in `blank` are left out.
pub(super) fn write<T>(
    mut item: T,
    mut blank: T,
    context: Context,
    only: Option<&str>,
    fields: impl Fn(&mut T, &mut Form),
) -> Json {
    let defaults = defaults(context, &mut |form| fields(&mut blank, form));
    Json::Object(written(context, only, defaults, &mut |form| fields(&mut item, form)))
}

fn defaults(context: Context, fields: Fields) -> Map<String, Json> {
    match context.saving {
        Some(_) => written(Context { saving: None, ..context }, None, Map::new(), fields),
        None => Map::new(),
    }
}

fn written(context: Context, only: Option<&str>, defaults: Map<String, Json>, fields: Fields) -> Map<String, Json> {
    let mut form = Form { context, pass: Pass::Write(Writing { only, defaults, written: Map::new() }) };
    fields(&mut form);
    let Pass::Write(writing) = form.pass else { unreachable!("a form keeps its pass") };
    writing.written
}

/// The schema of an object. The fields are to be shown with their defaults.
pub(super) fn schema(context: Context, fields: Fields) -> Json {
    let Sketch { properties, required, cases } = sketch(context, fields);
    let mut schema = json!({ "type": "object", "properties": properties });
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    if cases.is_empty() {
        schema["additionalProperties"] = false.into();
    } else {
        schema["allOf"] = cases.into();
        schema["unevaluatedProperties"] = false.into();
    }
    schema
}

fn sketch(context: Context, fields: Fields) -> Sketch {
    let mut form = Form { context, pass: Pass::Schema(Sketch::default()) };
    fields(&mut form);
    let Pass::Schema(sketch) = form.pass else { unreachable!("a form keeps its pass") };
    sketch
}

impl<'a> Reading<'a> {
    fn take(&mut self, name: &'static str, is_required: bool) -> Option<Value<'a>> {
        self.names.iter_mut().for_each(|names| names.push(name));
        let found = if self.left > 0 { self.object.entry(name) } else { None };
        self.left -= usize::from(found.is_some());
        let found = found.filter(|value| !value.is_null());
        if found.is_none() && is_required && self.is_fresh {
            self.missing.push(name);
        }
        found
    }
}

impl Writing<'_> {
    fn put(&mut self, name: &str, is_required: bool, json: Json) {
        if is_required || self.defaults.get(name) != Some(&json) {
            self.written.insert(name.into(), json);
        }
    }
}

impl Sketch {
    fn put(&mut self, name: &'static str, is_required: bool, mut schema: Json, default: Json, about: &str) {
        schema["description"] = about.into();
        if is_required {
            self.required.push(name);
        } else if !default.is_null() {
            schema["default"] = default;
        }
        self.properties.insert(name.into(), schema);
    }
}

impl Form<'_> {
    /// A field that may be left out.
    pub(super) fn field<T>(&mut self, name: &'static str, slot: &mut T, kind: impl Kind<T>, about: &str) {
        self.show(name, false, slot, &kind, about);
    }

    /// A field that has no default.
    pub(super) fn required<T>(&mut self, name: &'static str, slot: &mut T, kind: impl Kind<T>, about: &str) {
        self.show(name, true, slot, &kind, about);
    }

    #[inline]
    pub(super) fn show<T>(
        &mut self,
        name: &'static str,
        required: bool,
        slot: &mut T,
        kind: &dyn Kind<T>,
        about: &str,
    ) {
        let context = self.context;
        match &mut self.pass {
            Pass::Read(reading) => match reading.take(name, required).map(|value| kind.read(&value, context)) {
                Some(Ok(item)) => *slot = item,
                Some(Err(error)) => reading.faults.add(error),
                None => {}
            },
            Pass::Write(writing) if writing.only.is_some_and(|only| only != name) => {}
            Pass::Write(writing) => writing.put(name, required, kind.write(slot, context)),
            Pass::Schema(sketch) => sketch.put(name, required, kind.schema(context), kind.write(slot, context), about),
        }
    }

    /// Gives the fields that follow the defaults of `base`, which the fields before have chosen.
    pub(super) fn rebase<T: Table>(&mut self, item: &mut T, base: impl FnOnce(&T) -> T) {
        match &mut self.pass {
            Pass::Read(reading) if reading.is_fresh => *item = base(item),
            Pass::Write(writing) if self.context.saving.is_some() => {
                let mut base = base(item);
                writing.defaults = defaults(self.context, &mut |form| base.fields(form));
            }
            _ => {}
        }
    }

    /// Adds to a schema the fields that exist while the field `name` has this value.
    pub(super) fn case(&mut self, name: &str, choice: &str, is_default: bool, fields: Fields) {
        if let Pass::Schema(outer) = &mut self.pass {
            let Sketch { properties, required, .. } = sketch(self.context, fields);
            let given: &[&str] = if is_default { &[] } else { &[name] };
            outer.cases.push(json!({
                "if": { "properties": { name: { "const": choice } }, "required": given },
                "then": { "properties": properties, "required": required },
            }));
        }
    }

    /// Adds a keyword of Cairn's own to the schema of a field that has been shown.
    pub(super) fn mark(&mut self, name: &str, keyword: &str, value: impl FnOnce() -> Json) {
        if let Pass::Schema(sketch) = &mut self.pass {
            sketch.properties[name][keyword] = value();
        }
    }

    /// Tells an inspector for which values of the other fields each field matters: all, unless `condition` gives some.
    pub(super) fn conditions(&mut self, condition: impl Fn(&str) -> Option<Json>) {
        if let Pass::Schema(sketch) = &mut self.pass {
            for (name, schema) in &mut sketch.properties {
                condition(name).into_iter().for_each(|condition| schema["x-cairn-when"] = condition);
            }
        }
    }

    /// Lets keys pass unread.
    pub(super) fn skip(&mut self, names: &[&'static str]) {
        if let Pass::Read(reading) = &mut self.pass {
            names.iter().for_each(|name| _ = reading.take(name, false));
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        matches!(self.pass, Pass::Write(_))
    }

    pub(super) fn is_schema(&self) -> bool {
        matches!(self.pass, Pass::Schema(_))
    }

    pub(super) fn is_fresh(&self) -> bool {
        matches!(self.pass, Pass::Read(Reading { is_fresh: true, .. }))
    }

    /// Whether a key is being read.
    pub(super) fn is_given(&self, name: &str) -> bool {
        matches!(&self.pass, Pass::Read(reading) if reading.object.get(name).is_some())
    }

    /// Whether it is reading for the result, and has met no fault so far.
    pub(super) fn is_sound(&self) -> bool {
        matches!(&self.pass, Pass::Read(Reading { faults, missing, .. }) if faults.count() == 0 && missing.is_empty())
    }

    /// How many keys are yet to be read.
    pub(super) fn keys_left(&self) -> usize {
        if let Pass::Read(reading) = &self.pass { reading.left } else { 0 }
    }

    /// Refuses what is being read.
    pub(super) fn refuse(&mut self, fault: Fault) {
        if let Pass::Read(reading) = &mut self.pass {
            reading.faults.add(reading.object.refuse_fault(fault));
        }
    }
}
