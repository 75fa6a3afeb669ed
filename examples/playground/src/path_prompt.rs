//! A field for a file's path, for desktops on which no dialog opens.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{Key, TextEdit, Ui};

use crate::files::{Document, Files};

/// Nobody cancels a dialog this fast. The system does not tell the two apart.
const FASTEST_CANCEL: Duration = Duration::from_millis(1000);

pub struct PathPrompt {
    /// What is to be saved. Without one, a file is to be opened.
    document: Option<Document>,
    path: String,
    has_failed: bool,
    is_new: bool,
}

impl PathPrompt {
    /// For a dialog that ended without a file after this long.
    pub fn new(document: Option<Document>, name: String, wait: Duration) -> Self {
        Self { document, path: name, has_failed: wait < FASTEST_CANCEL, is_new: true }
    }

    /// Returns whether it is still needed.
    pub fn show(&mut self, ui: &mut Ui, files: &Files) -> bool {
        if self.has_failed {
            let text =
                "No file dialog could open (it needs xdg-desktop-portal or zenity). Type a path:";
            ui.colored_label(ui.visuals().warn_fg_color, text);
        } else {
            ui.label("No file was chosen. If no dialog opened, type a path:");
        }
        let field = ui.add(TextEdit::singleline(&mut self.path).desired_width(380.0));
        if std::mem::take(&mut self.is_new) && self.has_failed {
            field.request_focus();
        }
        // File managers copy a path in quotes.
        let path = PathBuf::from(self.path.trim().trim_matches(['"', '\'']));
        let replaces = self.document.is_some() && path.exists();
        let verb = match self.document {
            None => "Open",
            Some(_) if replaces => "Replace",
            Some(_) => "Save",
        };
        // Replacing a file takes a click, so that its button is seen.
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !replaces;
        let is_done = (ui.button(verb).clicked() || is_entered)
            && files.use_path(path, self.document.as_ref());
        !(ui.button("Cancel").clicked() || is_done)
    }
}
