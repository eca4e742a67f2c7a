//! The members that a reference reaches through a subtype: `GasKiln#fire`, where only `Kiln` defines `fire`.

use super::explainer::Explainer;
use super::target::Target;
use crate::analysis::locate::Spot;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;

/// No real type has more supertypes. The limit also ends the search in a cycle of supertypes.
const MAX_SUPERTYPES: usize = 20;

impl<'a> Explainer<'a> {
    /// The name that the referenced member would have in each supertype of its type.
    pub(super) fn inherited_names(&self, spot: &Spot<'_>, name: &Name) -> Option<Vec<Name>> {
        let supertypes = spot.source.language()?.supertypes?;
        let own = name.parents().next().or_else(|| type_around(spot))?;
        let mut types = vec![self.sole_type(&own, spot.source.path)?];
        for position in 0..MAX_SUPERTYPES {
            let Some((source, definition)) = types.get(position).and_then(|it| it.definition) else { break };
            let names = supertypes(source.slice(definition.signature.clone())).into_iter().take(MAX_SUPERTYPES);
            types.extend(names.filter_map(|name| self.sole_type(&Name::object(&name), source.path)));
        }
        let member = [name.last().to_owned()];
        Some(types.iter().skip(1).take(MAX_SUPERTYPES).map(|it| it.name.followed_by(&member)).collect())
    }

    /// The type of that name in the given file, or else the only one in the project.
    pub(super) fn sole_type(&self, name: &Name, path: &str) -> Option<&Target<'a>> {
        let mut types = self.targets().named(name);
        types.retain(|it| it.kind == Kind::Object && !it.noun.is_member() && it.name.ends_with(name));
        if let [only] = types.as_slice() {
            return Some(only);
        }
        types.into_iter().find(|it| it.path == path)
    }
}

/// The type that a comment documents, or whose member it documents.
fn type_around(spot: &Spot<'_>) -> Option<Name> {
    let documented = spot.source.definitions_after(spot.span.start).first()?;
    let name = Name::object(&documented.name);
    if documented.noun.is_member() { name.parents().next() } else { Some(name) }
}
