//! Follows a path through imports, aliases, globs and re-exports to where its thing is defined.

use crate::parse::{Crate, Segments};

/// Globs may import each other in a circle, so a search gives up after this many hops.
const MAX_HOPS: u32 = 8;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Thing {
    Module(Segments),
    Item {
        module: Segments,
        name: String,
    },
    /// Of another crate, or no more than a local name.
    Foreign(Segments),
}

/// A module and a function may share a name. This says which of them a path's last name means.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Module,
    Item,
}

pub fn resolve(code: &Crate, module: &[String], path: &[String], prefer: Prefer) -> Thing {
    Search { code, hops: 0 }.resolve(module, path, prefer)
}

#[derive(Clone, Copy)]
struct Search<'a> {
    code: &'a Crate,
    hops: u32,
}

impl Search<'_> {
    fn resolve(self, start: &[String], path: &[String], prefer: Prefer) -> Thing {
        let mut module = start.to_vec();
        for (index, name) in path.iter().enumerate() {
            let rest = &path[index + 1..];
            let prefer = if rest.is_empty() {
                prefer
            } else {
                Prefer::Module
            };
            match self.look_up(&module, name, prefer) {
                Some(Thing::Module(inner)) => module = inner,
                // Whatever follows an item is a variant or a method of it.
                Some(item @ Thing::Item { .. }) => return item,
                Some(Thing::Foreign(known)) => return Thing::Foreign([&known, rest].concat()),
                None if index == 0 => return Thing::Foreign(path.to_vec()),
                // A macro has made it.
                None => {
                    return Thing::Item {
                        module,
                        name: name.clone(),
                    };
                }
            }
        }
        Thing::Module(module)
    }

    fn look_up(self, module: &[String], name: &str, prefer: Prefer) -> Option<Thing> {
        match name {
            "crate" => return Some(Thing::Module(Vec::new())),
            "self" => return Some(Thing::Module(module.to_vec())),
            "super" => return Some(Thing::Module(module.split_last()?.1.to_vec())),
            _ => {}
        }
        let child = [module, &[name.to_owned()]].concat();
        let has_child = self.code.modules.contains_key(&child);
        if has_child && prefer == Prefer::Module {
            return Some(Thing::Module(child));
        }
        match self.look_among_names(module, name, prefer) {
            None if has_child => Some(Thing::Module(child)),
            found => found,
        }
    }

    fn look_among_names(self, module: &[String], name: &str, prefer: Prefer) -> Option<Thing> {
        let scope = self.code.modules.get(module)?;
        if scope.defined.contains(name) {
            return Some(Thing::Item {
                module: module.to_vec(),
                name: name.to_owned(),
            });
        }
        if self.hops == MAX_HOPS {
            return None;
        }
        let further = Self {
            hops: self.hops + 1,
            ..self
        };
        if let Some(path) = scope.imports.get(name) {
            return Some(further.resolve(module, path, prefer));
        }
        for glob in &scope.globs {
            // The first name of a glob's own path does not come from that glob.
            if glob[0] == name {
                continue;
            }
            if let Thing::Module(source) = further.resolve(module, glob, Prefer::Module)
                && let Some(found) = further.look_up(&source, name, prefer)
            {
                return Some(found);
            }
        }
        None
    }
}
