//! Reads source files into what each module defines, imports and mentions.

use std::collections::{BTreeMap, BTreeSet};
use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// The segments of a path, such as `["load", "policy"]`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Crate {
    /// By their paths from the crate's root.
    pub modules: BTreeMap<Segments, Module>,
    pub mentions: Vec<Mention>,
}

#[derive(Default)]
pub struct Module {
    /// Below `src`. An inline module has its parent's.
    pub file: String,
    pub defined: BTreeSet<String>,
    /// The path behind each name that a `use` brings in.
    pub imports: BTreeMap<String, Segments>,
    pub globs: Vec<Segments>,
}

/// A path, as it is written somewhere in a module.
pub struct Mention {
    pub module: Segments,
    pub path: Segments,
    pub kind: Kind,
    pub is_in_tests: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Import,
    Glob,
    InCode,
    /// The type of an `impl` block without a trait.
    InherentImpl,
}

impl Crate {
    pub fn add_file(&mut self, file: &str, text: &str) {
        let syntax = syn::parse_file(text).unwrap_or_else(|error| panic!("{file}: {error}"));
        let module = module_of(file);
        let mut reader = Reader {
            is_in_tests: module.iter().any(|name| name == "tests"),
            code: self,
            file,
            module,
        };
        reader.read_items(&syntax.items);
    }
}

struct Reader<'a> {
    code: &'a mut Crate,
    file: &'a str,
    module: Segments,
    is_in_tests: bool,
}

impl Reader<'_> {
    fn read_items(&mut self, items: &[Item]) {
        self.current().file = self.file.to_owned();
        for item in items {
            if let Some(name) = defined_name(item) {
                self.current().defined.insert(name.to_string());
            }
            self.visit_item(item);
        }
    }

    fn current(&mut self) -> &mut Module {
        self.code.modules.entry(self.module.clone()).or_default()
    }

    fn mention(&mut self, path: Segments, kind: Kind) {
        self.code.mentions.push(Mention {
            module: self.module.clone(),
            path,
            kind,
            is_in_tests: self.is_in_tests,
        });
    }

    fn read_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.read_use(&extended(prefix, &path.ident), &path.tree),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(prefix, tree);
                }
            }
            UseTree::Name(name) => {
                let path = extended(prefix, &name.ident);
                self.import(path[path.len() - 1].clone(), path);
            }
            UseTree::Rename(alias) => {
                self.import(alias.rename.to_string(), extended(prefix, &alias.ident));
            }
            UseTree::Glob(_) => {
                self.current().globs.push(prefix.to_vec());
                self.mention(prefix.to_vec(), Kind::Glob);
            }
        }
    }

    fn import(&mut self, name: String, path: Segments) {
        self.current().imports.insert(name, path.clone());
        self.mention(path, Kind::Import);
    }

    /// A macro's arguments have no grammar, so every `a::b` among them is taken for a path.
    fn read_tokens(&mut self, mut cursor: Cursor) {
        while let Some((_, after_token)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.read_tokens(inside);
            }
            let (path, after_path) = path_at(cursor);
            if path.len() > 1 {
                self.mention(path, Kind::InCode);
                cursor = after_path;
            } else {
                cursor = after_token;
            }
        }
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let Some((_, items)) = &item.content else {
            return;
        };
        let mut inner = Reader {
            module: extended(&self.module, &item.ident),
            is_in_tests: self.is_in_tests || item.ident == "tests",
            code: self.code,
            file: self.file,
        };
        inner.read_items(items);
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.read_use(&[], &item.tree);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if item.trait_.is_none()
            && let Some(path) = path_of_type(&item.self_ty)
        {
            self.mention(segments_of(path), Kind::InherentImpl);
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(segments_of(path), Kind::InCode);
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.visit_path(&invocation.path);
        self.read_tokens(TokenBuffer::new2(invocation.tokens.clone()).begin());
    }

    /// `pub(in crate::load)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn module_of(file: &str) -> Segments {
    let path = file.trim_end_matches(".rs").split('/');
    let names = path.filter(|name| !matches!(*name, "lib" | "mod"));
    names.map(String::from).collect()
}

fn defined_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// The name of a type, or of the trait in `dyn Trait`.
fn path_of_type(of: &syn::Type) -> Option<&syn::Path> {
    match of {
        syn::Type::Path(named) => Some(&named.path),
        syn::Type::TraitObject(object) => match object.bounds.first()? {
            syn::TypeParamBound::Trait(bound) => Some(&bound.path),
            _ => None,
        },
        _ => None,
    }
}

fn segments_of(path: &syn::Path) -> Segments {
    let segments = path.segments.iter();
    segments.map(|segment| segment.ident.to_string()).collect()
}

/// The `self` of `use a::{self}` adds nothing to the path.
fn extended(prefix: &[String], name: &syn::Ident) -> Segments {
    let mut path = prefix.to_vec();
    if name != "self" || prefix.is_empty() {
        path.push(name.to_string());
    }
    path
}

/// The path that starts at `cursor`, and what follows it.
fn path_at(mut cursor: Cursor) -> (Segments, Cursor) {
    let mut path = Vec::new();
    while let Some((name, after_name)) = cursor.ident() {
        path.push(name.to_string());
        match after_colon(after_name).and_then(after_colon) {
            Some(next) => cursor = next,
            None => return (path, after_name),
        }
    }
    (path, cursor)
}

fn after_colon(cursor: Cursor) -> Option<Cursor> {
    let (mark, rest) = cursor.punct()?;
    (mark.as_char() == ':').then_some(rest)
}
