//! Puts each entry's files in the order of the dates in their names.

use super::item::Item;
use crate::config::Config;
use crate::control::Entry;
use crate::control::names::natural_order;

use crate::load::policy::{Delivery, Timeline, order};
use chrono::Datelike;
use std::collections::HashMap;

/// Gives the names that an entry has committed. It is asked only where they could settle an order.
pub(super) type EarlierNames<'a, E> = &'a mut dyn FnMut(&Entry) -> Result<Vec<String>, E>;

pub fn timeline_of(config: &Config, entry: &Entry) -> Timeline {
    let this_year = chrono::Local::now().year().unsigned_abs();
    Timeline::new(entry.date_order.or(config.date_order), this_year)
}

/// An entry's files trade places only with each other, so that the order between feeds stays.
/// Entries of one name count as one, as they do in the ledger. Returns the names of those whose
/// order is open, each with a message that says so.
pub(super) fn put_in_order<E>(
    config: &Config,
    items: &mut [Item],
    earlier_names: EarlierNames<E>,
) -> Result<HashMap<String, String>, E> {
    let mut places_by_entry: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, item) in items.iter().enumerate() {
        if let (Some(entry), None) = (item.entry(), item.mends) {
            places_by_entry
                .entry(entry.name().to_owned())
                .or_default()
                .push(place);
        }
    }
    let mut open_orders = HashMap::new();
    for (key, places) in places_by_entry {
        if places.len() > 1
            && let Some(question) = order_one_entry(config, items, places, earlier_names)?
        {
            open_orders.insert(key, question);
        }
    }
    Ok(open_orders)
}

/// Returns the question, if the order is open.
fn order_one_entry<E>(
    config: &Config,
    items: &mut [Item],
    all_places: Vec<usize>,
    earlier_names: EarlierNames<E>,
) -> Result<Option<String>, E> {
    let Some(entry) = items[all_places[0]].entry().cloned() else {
        return Ok(None);
    };
    // A shell puts `_10` before `_2`.
    let has_named_files = all_places.iter().any(|place| items[*place].is_named);
    if has_named_files && order::matters(&entry) {
        let mut by_name = all_places.clone();
        by_name.sort_by(|a, b| natural_order(&items[*a].delivery(), &items[*b].delivery()));
        rearrange(items, &all_places, &by_name);
    }

    let mut timeline = timeline_of(config, &entry);
    let mut places = Vec::new();
    let mut deliveries: Vec<Delivery> = Vec::new();
    for place in all_places {
        let delivery = timeline.read(&items[place].delivery());
        if delivery.is_dated() {
            places.push(place);
            deliveries.push(delivery);
        }
    }

    let mut sorted = timeline.sort(&deliveries);
    if sorted.is_err() {
        timeline.settle(&earlier_names(&entry)?);
        sorted = timeline.sort(&deliveries);
    }
    match sorted {
        Ok(order) if order.is_sorted() => Ok(None),
        Ok(order) => {
            let by_date = Vec::from_iter(order.iter().map(|index| places[*index]));
            rearrange(items, &places, &by_date);
            Ok(None)
        }
        Err([one, other]) => Ok(Some(format!(
            "whether {} or {} comes first depends on how the dates in the names are read; \
             set date_order, or load them by name, oldest first",
            deliveries[one].name, deliveries[other].name
        ))),
    }
}

/// Fills `places` with the items that are now at `taken_from`.
fn rearrange(items: &mut [Item], places: &[usize], taken_from: &[usize]) {
    let moved = Vec::from_iter(taken_from.iter().map(|place| items[*place].clone()));
    for (place, item) in places.iter().zip(moved) {
        items[*place] = item;
    }
}
