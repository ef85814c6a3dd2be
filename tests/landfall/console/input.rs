//! The mouse, the palette, the keys as Windows sends them, and keys at random.

use crate::driver::Console;
use crate::site::Site;
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::style::Color;

fn click(column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent {
        kind: MouseEventKind::Down(MouseButton::Left),
        column,
        row,
        modifiers: KeyModifiers::NONE,
    })
}

fn key(character: char, modifiers: KeyModifiers, kind: KeyEventKind) -> Event {
    Event::Key(KeyEvent::new_with_kind(
        KeyCode::Char(character),
        modifiers,
        kind,
    ))
}

#[test]
fn a_click_selects_a_row_a_view_or_a_screen() {
    let site = Site::new();
    let mut console = Console::demo(&site);
    console.send(click(5, 7)).shows("> LLD01");
    console.send(click(43, 11)).shows("CREATE TABLE");
    console.send(click(63, 0)).shows("No loads yet");
}

#[test]
fn the_palette_finds_a_command_by_name() {
    let site = Site::new();
    Console::open(site.config())
        .press(":")
        .answer("history")
        .shows("No loads yet");
}

#[test]
fn a_shifted_symbol_and_its_release_open_the_help_once() {
    let site = Site::new();
    let mut console = Console::open(site.config());
    console.press("2");
    console.send(key('?', KeyModifiers::SHIFT, KeyEventKind::Press));
    console.send(key('?', KeyModifiers::SHIFT, KeyEventKind::Release));
    console.shows("Remove the load's rows");
}

#[test]
fn a_symbol_on_alt_gr_is_typed() {
    let site = Site::new();
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let mut console = Console::open(site.config());
    console
        .press("/")
        .send(key('@', alt_gr, KeyEventKind::Press));
    console.shows("filter: @");
}

#[test]
fn no_key_at_any_size_breaks_the_screen_or_colours_it_under_no_color() {
    let site = Site::new();
    site.entry(&["id int", "n nvarchar(2)"], "");
    site.land(
        "data_水.csv",
        "id,n,\x1b[2J\n1,水水水,x\nx,\"\t\n\",\n\"open\n",
    );
    site.land("empty.csv", "");
    let mut keys = landfall::console::every_key();
    // These would end the test, take its files away, or write outside its folder.
    keys.retain(|key| !matches!(*key, "q" | "Ctrl-C" | "o" | "a"));
    // These keep it moving between dialogs and views.
    keys.extend(["Esc"; 25]);
    keys.extend(["Tab"; 9]);
    let mut random = fastrand::Rng::with_seed(2027);
    for (width, height) in [(20, 5), (40, 12), (80, 24), (200, 50)] {
        let mut console = Console::monochrome(site.config(), width, height);
        for _ in 0..400 {
            console.press(keys[random.usize(..keys.len())]);
            console.lacks("\x1b").lacks("failed inside");
            let cells = &console.buffer().content;
            assert!(cells.iter().all(|cell| cell.fg == Color::Reset));
        }
    }
}
