//! Opening and saving, by path on the desktop and by bytes in a browser. No dialog stops a frame.

use std::sync::mpsc::Sender;

use ferrofx::{Model, Recipe, Result};

type Outcome<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub enum File {
    #[cfg(not(target_family = "wasm"))]
    Path(std::path::PathBuf),
    #[cfg(target_family = "wasm")]
    Bytes(String, Vec<u8>),
}

pub enum Message {
    Opened(File),
    /// For the user to read.
    Note(std::result::Result<String, String>),
    /// A dialog gave no file.
    #[cfg(not(target_family = "wasm"))]
    AskForPath(crate::path_prompt::PathPrompt),
}

pub enum Document {
    Bytes(Vec<u8>),
    Recipe(Recipe),
    Glb(Box<Model>, ferrofx::DeformRig, Vec<ferrofx::Emitter>),
}

impl File {
    pub fn is_recipe(&self) -> bool {
        self.name().to_lowercase().ends_with(".json")
    }
}

#[derive(Clone)]
pub struct Files(pub Sender<Message>);

impl Files {
    pub fn open(&self, kind: &str, extensions: &[&str]) {
        let (files, unanswered) = (self.clone(), platform::when_unanswered(self, ""));
        let dialog = rfd::AsyncFileDialog::new().add_filter(kind, extensions).pick_file();
        platform::spawn(async move {
            match dialog.await {
                Some(handle) => _ = files.0.send(Message::Opened(platform::read(handle).await)),
                None => unanswered(None),
            }
        });
    }

    pub fn save(&self, name: &str, document: Document) {
        let (files, unanswered) = (self.clone(), platform::when_unanswered(self, name));
        let dialog = rfd::AsyncFileDialog::new().set_file_name(name).save_file();
        platform::spawn(async move {
            match dialog.await {
                Some(handle) => {
                    files.report(&handle.file_name(), platform::write(&handle, document).await)
                }
                None => unanswered(Some(document)),
            }
        });
    }

    fn report(&self, name: &str, saved: Outcome<()>) {
        let note = saved.map(|()| format!("Saved {name}")).map_err(|error| error.to_string());
        _ = self.0.send(Message::Note(note));
    }
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::path::{Path, PathBuf};
    use std::time::Instant;

    use super::*;
    use crate::path_prompt::PathPrompt;

    pub fn spawn(task: impl Future<Output = ()> + Send + 'static) {
        std::thread::spawn(|| pollster::block_on(task));
    }

    pub async fn read(handle: rfd::FileHandle) -> File {
        File::Path(handle.path().into())
    }

    pub async fn write(handle: &rfd::FileHandle, document: Document) -> Outcome<()> {
        write_to(handle.path(), &document)
    }

    fn write_to(path: &Path, document: &Document) -> Outcome<()> {
        match document {
            Document::Bytes(bytes) => {
                let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
                std::io::Write::write_all(&mut file, bytes)?;
                file.commit()?;
            }
            Document::Recipe(recipe) => recipe.save(path)?,
            Document::Glb(model, rig, emitters) => rig.save_glb(model, emitters, path)?,
        }
        Ok(())
    }

    /// What to do if a dialog that opens now gives no file.
    pub fn when_unanswered(files: &Files, name: &str) -> impl FnOnce(Option<Document>) + use<> {
        let (files, name, start) = (files.clone(), name.into(), Instant::now());
        move |document| {
            _ = files.0.send(Message::AskForPath(PathPrompt::new(document, name, start.elapsed())));
        }
    }

    impl File {
        pub fn name(&self) -> String {
            let Self::Path(path) = self;
            path.file_name().unwrap_or_default().to_string_lossy().into()
        }

        pub fn bytes(&self) -> Result<Vec<u8>> {
            let Self::Path(path) = self;
            std::fs::read(path).map_err(|error| ferrofx::Error::InvalidState(error.to_string()))
        }

        pub fn model(&self) -> Result<Model> {
            let Self::Path(path) = self;
            Model::load(path)
        }

        pub fn recipe(&self) -> Result<Recipe> {
            let Self::Path(path) = self;
            Recipe::load(path)
        }
    }

    impl Files {
        pub fn take_dropped(&self, file: eframe::egui::DroppedFileHandle) {
            _ = self.0.send(Message::Opened(File::Path(file.path().into())));
        }

        /// Saves a document there or, without one, opens it. Returns whether the path was good.
        pub fn use_path(&self, path: PathBuf, document: Option<&Document>) -> bool {
            let Some(document) = document else {
                let is_good = path.is_file();
                _ = self.0.send(Message::Opened(File::Path(path)));
                return is_good;
            };
            let saved = write_to(&path, document);
            let is_good = saved.is_ok();
            self.report(&std::path::absolute(&path).unwrap_or(path).to_string_lossy(), saved);
            is_good
        }
    }
}

#[cfg(target_family = "wasm")]
mod platform {
    pub use wasm_bindgen_futures::spawn_local as spawn;

    use super::*;

    pub async fn read(handle: rfd::FileHandle) -> File {
        File::Bytes(handle.file_name(), handle.read().await)
    }

    pub async fn write(handle: &rfd::FileHandle, document: Document) -> Outcome<()> {
        let bytes = match document {
            Document::Bytes(bytes) => bytes,
            Document::Recipe(recipe) => recipe.to_json()?.into_bytes(),
            Document::Glb(model, rig, emitters) => rig.to_glb(&model, &emitters)?,
        };
        Ok(handle.write(&bytes).await?)
    }

    /// A browser always has a dialog, so it was cancelled.
    pub fn when_unanswered(_: &Files, _: &str) -> impl FnOnce(Option<Document>) + use<> {
        drop
    }

    impl File {
        pub fn name(&self) -> String {
            let Self::Bytes(name, _) = self;
            name.clone()
        }

        pub fn bytes(&self) -> Result<Vec<u8>> {
            let Self::Bytes(_, bytes) = self;
            Ok(bytes.clone())
        }

        pub fn model(&self) -> Result<Model> {
            let Self::Bytes(_, bytes) = self;
            Model::from_bytes(bytes)
        }

        pub fn recipe(&self) -> Result<Recipe> {
            let Self::Bytes(_, bytes) = self;
            Recipe::from_json(&String::from_utf8_lossy(bytes))
        }
    }

    impl Files {
        pub fn take_dropped(&self, file: eframe::egui::DroppedFileHandle) {
            let files = self.clone();
            spawn(async move {
                _ = files.0.send(match file.bytes_async().await {
                    Ok(bytes) => {
                        Message::Opened(File::Bytes(file.path().to_string_lossy().into(), bytes))
                    }
                    Err(error) => Message::Note(Err(error)),
                });
            });
        }
    }
}
