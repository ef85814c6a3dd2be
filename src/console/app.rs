//! Routes: an event to the screen that it is for, and that screen's requests to whoever carries them out.

use super::activity::Running;
use super::context::{Connection, Context};
use super::dialog::{self, Decision, Dialog, Response};
use super::inbox::Inbox;
use super::jobs::{Envelope, Event, Job, Lane, Lanes, Work};
use super::keys::{self, Command, Commands, Move};
use super::request::{Request, Requests};
use super::screen_id::ScreenId;
use super::screens::{Action, Screens};
use super::surveyor::Surveyor;
use super::widgets::{Canvas, Note, Spot, Theme};
use super::{answers, frame, global, help, setup};
use crate::config::Config;
use crate::words::shorten;
use crossbeam_channel::Sender;
use crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::prelude::{Frame, Position, Rect};
use secrecy::SecretString;
use std::sync::Arc;

/// How much of a copied text the status line repeats.
const COPIED_SHOWN: usize = 60;
/// How many rows of the lower pane a notch of the wheel scrolls.
const WHEEL_ROWS: usize = 3;

pub struct App {
    context: Context,
    screens: Screens,
    lanes: Lanes,
    surveyor: Surveyor,
    /// Carried out once the event that gave rise to them has been routed.
    requests: Requests,
    /// Shown until the next key.
    notice: Option<Note>,
    theme: Theme,
    /// What a click would hit, as last drawn.
    spots: Vec<(Rect, Spot)>,
    wants_mouse: bool,
    copied: Option<String>,
    is_quitting: bool,
}

impl App {
    pub fn new(
        config: Config,
        password: Option<SecretString>,
        events: Sender<Event>,
        monochrome: bool,
    ) -> Self {
        let theme = if monochrome {
            Theme::monochrome()
        } else {
            Theme::coloured()
        };
        let mut app = Self {
            context: Context::new(Arc::new(config)),
            screens: Screens::default(),
            lanes: Lanes::new(password, events),
            surveyor: Surveyor::default(),
            requests: Requests::default(),
            notice: None,
            theme,
            spots: Vec::new(),
            wants_mouse: true,
            copied: None,
            is_quitting: false,
        };
        if setup::is_first_run(&app.context.config) {
            app.requests.open(setup::welcome(&app.context.config));
        }
        app.refresh();
        app
    }

    /// Returns whether what is shown may have changed.
    pub fn handle(&mut self, event: Event) -> bool {
        let has_changed = match event {
            Event::Input(input) => self.take_input(input),
            Event::Reply(envelope) => self.take_reply(envelope),
            Event::Stop => {
                self.quit();
                true
            }
        };
        self.carry_out_requests();
        let screen = self.screens.get_mut(self.context.screen);
        screen.follow(&self.context, &mut self.requests);
        self.carry_out_requests();
        has_changed
    }

    /// Starts the polls that are due. Nothing shows until they answer.
    pub fn tick(&mut self) {
        self.surveyor
            .tick(&self.context.connection, &mut self.requests);
        self.carry_out_requests();
    }

    /// Polls the folder and the ledger now.
    pub fn refresh(&mut self) {
        self.surveyor.refresh(&mut self.requests);
        self.carry_out_requests();
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        let mut canvas = Canvas {
            buffer: frame.buffer_mut(),
            theme: self.theme,
            spots: Vec::new(),
        };
        let commands = self.screens.commands(&self.context);
        let screen = self.screens.get_mut(self.context.screen);
        let status = frame::status(&self.context, self.notice.as_ref(), screen.summary());
        if let Some(body) = frame::draw(&mut canvas, area, &self.context, &status, &commands) {
            screen.draw(&mut canvas, body, &self.context);
            if let Some(dialog) = self.context.dialogs.front_mut() {
                dialog::draw(dialog, &mut canvas, area);
            }
        }
        self.spots = canvas.spots;
    }

    /// Running work is cancelled first, so that it can clean up.
    pub fn quit(&mut self) {
        self.is_quitting = true;
        self.context.activity.cancel_all();
    }

    pub fn has_quit(&self) -> bool {
        self.is_quitting && !self.is_working()
    }

    pub fn is_working(&self) -> bool {
        self.context.activity.is_working()
    }

    /// How many jobs of any kind have yet to be heard to end.
    pub fn unfinished_jobs(&self) -> usize {
        self.lanes.unfinished()
    }

    pub fn wants_mouse(&self) -> bool {
        self.wants_mouse
    }

    /// What is to go on the clipboard.
    pub fn take_copied(&mut self) -> Option<String> {
        self.copied.take()
    }

    fn take_reply(&mut self, envelope: Envelope) -> bool {
        let ticket = envelope.ticket.clone();
        let Some(reply) = self.lanes.open(envelope) else {
            return false;
        };
        let mut inbox = Inbox {
            context: &mut self.context,
            screens: &mut self.screens,
            surveyor: &mut self.surveyor,
            requests: &mut self.requests,
        };
        inbox.take(&ticket, reply)
    }

    // Keys, pastes and clicks.

    fn take_input(&mut self, input: Input) -> bool {
        match input {
            Input::Key(key) if key.kind == KeyEventKind::Release => return false,
            Input::Key(key) => self.press(keys::normalised(key)),
            Input::Paste(text) => {
                if let Some(dialog) = self.context.dialogs.front_mut() {
                    let response = dialog.paste(&text);
                    self.take_response(response);
                }
            }
            Input::Mouse(mouse) => return self.take_mouse(mouse),
            Input::Resize(..) | Input::FocusGained | Input::FocusLost => {}
        }
        true
    }

    fn press(&mut self, key: KeyEvent) {
        if let Some(dialog) = self.context.dialogs.front_mut() {
            let response = dialog.press(key);
            self.take_response(response);
            return;
        }
        self.notice = None;
        let commands = self.screens.commands(&self.context);
        self.run(commands.by_key(&keys::name_of(key)));
    }

    fn take_mouse(&mut self, mouse: MouseEvent) -> bool {
        let position = Position::new(mouse.column, mouse.row);
        let hit = self.spots.iter().rfind(|(area, _)| area.contains(position));
        let spot = hit.map(|(_, spot)| *spot);
        if mouse.kind == MouseEventKind::ScrollUp {
            self.scroll(spot, Move::Up, KeyCode::Up);
        } else if mouse.kind == MouseEventKind::ScrollDown {
            self.scroll(spot, Move::Down, KeyCode::Down);
        } else if mouse.kind == MouseEventKind::Down(MouseButton::Left) {
            self.click(spot);
        } else {
            return false;
        }
        true
    }

    fn scroll(&mut self, spot: Option<Spot>, step: Move, key: KeyCode) {
        if !self.context.dialogs.is_empty() {
            self.press(key.into());
            return;
        }
        let screen = self.screens.get_mut(self.context.screen);
        if let Some(spot) = spot {
            screen.focus(spot);
        }
        let rows = if screen.is_in_detail() { WHEEL_ROWS } else { 1 };
        for _ in 0..rows {
            screen.go(step);
        }
    }

    fn click(&mut self, spot: Option<Spot>) {
        let Some(spot) = spot else { return };
        if !self.context.dialogs.is_empty() {
            return;
        }
        if let Spot::Command(id) = spot {
            self.run(self.screens.commands(&self.context).by_id(id));
            return;
        }
        let screen = self.screens.get_mut(self.context.screen);
        screen.focus(spot);
        screen.click(spot);
    }

    // Actions.

    fn run(&mut self, command: Option<&Command<Action>>) {
        let Some(command) = command else { return };
        if let Some(reason) = command.obstacle {
            self.requests.complain(reason);
            return;
        }
        let Self {
            context,
            screens,
            requests,
            ..
        } = self;
        match command.binding.action {
            Action::Files(action) => screens.files.act(action, context, requests),
            Action::Loads(action) => screens.loads.act(action, context, requests),
            Action::Entries(action) => screens.entries.act(action, requests),
            Action::Global(action) => self.act(action),
        }
    }

    fn act(&mut self, action: global::Action) {
        use global::Action as Global;
        let commands = || -> Commands<Action> { self.screens.commands(&self.context) };
        match action {
            Global::Move(step) => self.screens.get_mut(self.context.screen).go(step),
            Global::Back => self.screens.get_mut(self.context.screen).go_back(),
            Global::Show(screen) => self.show(screen),
            Global::Help => self.requests.open(help::page(&commands())),
            Global::Palette => self
                .requests
                .open(help::palette(&commands(), Action::Global(action))),
            Global::ToggleMouse => self.toggle_mouse(),
            Global::Connect => self.requests.push(Request::AskForPassword),
            Global::SetUp => self.requests.open(setup::welcome(&self.context.config)),
            Global::Cancel if self.is_working() => self.context.activity.cancel_all(),
            Global::Cancel | Global::Quit => self.quit_or_warn(),
        }
    }

    fn show(&mut self, screen: ScreenId) {
        self.screens
            .get_mut(self.context.screen)
            .leave(&mut self.requests);
        self.lanes.cancel(Lane::Dialog);
        self.context.screen = screen;
    }

    fn toggle_mouse(&mut self) {
        self.wants_mouse = !self.wants_mouse;
        if self.wants_mouse {
            self.requests.say("The mouse scrolls and clicks.");
        } else {
            self.requests
                .say("The mouse selects text; M takes it back.");
        }
    }

    fn quit_or_warn(&mut self) {
        let warning = if self.is_working() {
            "Work is running. Quitting cancels it; nothing half done is kept."
        } else if self.screens.files.has_edits_to_lose() {
            "An entry has edits that are neither saved nor staged."
        } else {
            self.quit();
            return;
        };
        self.requests
            .open(Dialog::confirm("Quit", "quit", Decision::Quit).saying(warning));
    }

    // Dialogs.

    fn take_response(&mut self, response: Response) {
        let Self {
            context,
            screens,
            requests,
            ..
        } = self;
        match response {
            Response::Pending => {}
            Response::Dismissed => self.close_dialog(),
            Response::Typing(field, text) => answers::take_typing(field, &text, screens, requests),
            Response::Answered(answer) => match answers::take(answer, screens, context, requests) {
                Ok(()) => self.close_dialog(),
                Err(refusal) => requests.push(Request::Feedback(Note::bad(refusal))),
            },
        }
    }

    /// A dialog that follows from this one's answer goes before those that were waiting.
    fn close_dialog(&mut self) {
        self.context.dialogs.pop_front();
        self.lanes.cancel(Lane::Trial);
        let waiting = std::mem::take(&mut self.context.dialogs);
        self.carry_out_requests();
        self.context.dialogs.extend(waiting);
    }

    // Requests.

    fn carry_out_requests(&mut self) {
        while let Some(request) = self.requests.take_first() {
            self.carry_out(request);
        }
    }

    fn carry_out(&mut self, request: Request) {
        match request {
            Request::Run(about, job) => {
                self.lanes.start(about, job, &self.context.config);
            }
            Request::Start(work) => self.start_work(work),
            Request::Cancel(lane) => self.lanes.cancel(lane),
            Request::Forget(about) => self.lanes.forget(&about),
            Request::Open(dialog) => self.context.dialogs.push_back(dialog),
            Request::Say(note) => self.notice = Some(note),
            Request::Unsay => self.notice = None,
            Request::Copy(text) => {
                self.requests
                    .say(format!("Copied {}", shorten(&text, COPIED_SHOWN)));
                self.copied = Some(text);
            }
            Request::ShowReload(path) => {
                if self.context.screen != ScreenId::Files {
                    self.show(ScreenId::Files);
                }
                self.screens.files.await_reload(path);
            }
            Request::ListFile(path) => self.surveyor.list_file(path, &mut self.requests),
            Request::Reconnect(config, password) => self.reconnect(config, password),
            Request::AskForPassword => self.ask_for_password(),
            Request::Feedback(note) => {
                if let Some(dialog) = self.context.dialogs.front_mut() {
                    dialog.feedback = Some(note);
                }
            }
            Request::Command(id) => self.run(self.screens.commands(&self.context).by_id(id)),
            Request::Quit => self.quit(),
        }
    }

    fn reconnect(&mut self, config: Config, password: Option<SecretString>) {
        if let Some(password) = password {
            self.lanes.use_password(password);
            self.context.connection = Connection::Pending;
        }
        self.context.config = Arc::new(config);
        self.surveyor.refresh(&mut self.requests);
    }

    fn ask_for_password(&mut self) {
        if !self.context.dialogs.iter().any(Dialog::asks_for_password) {
            let dialog = setup::password_dialog(&self.context, self.lanes.has_password());
            self.context.dialogs.push_back(dialog);
        }
    }

    fn start_work(&mut self, work: Work) {
        let label = work.label();
        let started = self
            .lanes
            .start(work.about(), Job::Work(work), &self.context.config);
        self.context.activity.add(Running {
            ticket: started.ticket,
            label,
            progress: started.progress,
        });
    }
}
