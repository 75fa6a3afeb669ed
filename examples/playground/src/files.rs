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
        let (files, dialog) =
            (self.clone(), rfd::AsyncFileDialog::new().add_filter(kind, extensions).pick_file());
        platform::spawn(async move {
            if let Some(handle) = dialog.await {
                _ = files.0.send(Message::Opened(platform::read(handle).await));
            }
        });
    }

    pub fn save(&self, name: &str, document: Document) {
        let (files, dialog) =
            (self.clone(), rfd::AsyncFileDialog::new().set_file_name(name).save_file());
        platform::spawn(async move {
            if let Some(handle) = dialog.await {
                let outcome = platform::write(&handle, document)
                    .await
                    .map(|()| format!("Saved {}", handle.file_name()));
                _ = files.0.send(Message::Note(outcome.map_err(|error| error.to_string())));
            }
        });
    }
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use super::*;

    pub fn spawn(task: impl Future<Output = ()> + Send + 'static) {
        std::thread::spawn(|| pollster::block_on(task));
    }

    pub async fn read(handle: rfd::FileHandle) -> File {
        File::Path(handle.path().into())
    }

    pub async fn write(handle: &rfd::FileHandle, document: Document) -> Outcome<()> {
        match document {
            Document::Bytes(bytes) => {
                let mut file = atomic_write_file::AtomicWriteFile::open(handle.path())?;
                std::io::Write::write_all(&mut file, &bytes)?;
                file.commit()?;
            }
            Document::Recipe(recipe) => recipe.save(handle.path())?,
            Document::Glb(model, rig, emitters) => {
                rig.save_glb(&model, &emitters, handle.path())?
            }
        }
        Ok(())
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
