//! Messages as bytes: postcard frames, with descriptions as JSON inside them.
//!
//! A scene travels as one frame for each object and an asset in chunks, so no frame holds the others
//! up for long, and a joiner can show its progress.

use super::Progress;
use crate::document::{AssetHash, Assets, Document, Edit, Id, Object, PersonId, Settings};
use crate::parameter::{Data, Param, Value};
use crate::room::{CachedEdit, Epoch, Role};
use crate::room::{
    Downlink, JoinRequest, Notification, Request, ToAuthority, ToReplica, Uplink, Welcome,
};
use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::{collections::VecDeque, io, sync::Arc};

/// Bytes in a frame from a student.
pub const STUDENT_FRAME: usize = 4 << 20;
/// Bytes in a frame from an authority or a teacher.
pub const FRAME: usize = 16 << 20;
/// Bytes in all the frames of a scene.
pub const SCENE: usize = 256 << 20;
/// Bytes in all the models and images of a room.
pub const ASSET_BYTES: u64 = 1 << 30;
/// Models and images in a room.
pub const ASSETS: usize = 4096;
const CHUNK: usize = 16 << 10;

/// Models and images, in the order in which they travel.
pub type AssetList = Vec<(AssetHash, Arc<[u8]>)>;

/// The bytes in some models and images.
pub fn size(assets: &Assets) -> u64 {
    assets.values().map(|bytes| bytes.len() as u64).sum()
}

/// Whether one room may hold all of these.
pub fn within_limits(assets: &Assets) -> bool {
    assets.len() <= ASSETS && size(assets) <= ASSET_BYTES
}

/// What one or more frames say.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// Keeps a quiet TCP connection open.
    Alive,
    /// The first message of someone who has proved a code.
    Join(JoinRequest),
    /// See [`ToAuthority`].
    ToAuthority(ToAuthority),
    /// See [`ToReplica`].
    ToReplica(ToReplica),
    /// A datagram, where there is only a stream.
    Uplink(Uplink),
    /// A datagram, where there is only a stream.
    Downlink(Downlink),
    /// Asks for models and images.
    Want(Vec<AssetHash>),
    /// Models and images. A decoder has checked each against its hash.
    Assets(AssetList),
}

/// Bytes that are not a message. The connection that sent them is closed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(&'static str);

impl From<Malformed> for io::Error {
    fn from(malformed: Malformed) -> Self {
        io::Error::new(io::ErrorKind::InvalidData, malformed)
    }
}

#[derive(Serialize, Deserialize)]
enum WireFrame<'a> {
    Alive,
    Join(JoinRequest),
    Request(Request),
    Edit { serial: u64, under: Option<Epoch>, edit: WireEdit },
    Notification(Notification),
    Edited { by: Option<(PersonId, u64)>, edit: WireEdit },
    Uplink(Uplink),
    Downlink(Downlink),
    Scene { purpose: Purpose, settings: Json<Settings>, objects: u32 },
    Object(Id, Json<Object>),
    Want(Vec<AssetHash>),
    Offer(Vec<(AssetHash, u64)>),
    Chunk(&'a [u8]),
}

#[derive(Debug, Serialize, Deserialize)]
enum Purpose {
    Welcome(Box<Welcome>),
    Replace,
    Switch,
    Revise,
}

#[derive(Serialize, Deserialize)]
enum WireEdit {
    Add(Id, Json<Object>),
    Replace(Id, Json<Object>),
    Remove(Id),
    Set(Id, Param, Value),
    Extend(Id, Vec<Vec3>),
    Settings(Json<Settings>),
    Assign(Id, Param, Option<Json<Data>>),
}

impl From<CachedEdit> for WireEdit {
    fn from(edit: CachedEdit) -> Self {
        match edit.into_edit() {
            Edit::Add { id, object } => Self::Add(id, Json(object)),
            Edit::Replace { id, object } => Self::Replace(id, Json(object)),
            Edit::Remove { id } => Self::Remove(id),
            Edit::Set { id, param, value } => Self::Set(id, param, value),
            Edit::Extend { id, points } => Self::Extend(id, points),
            Edit::Settings(settings) => Self::Settings(Json(settings)),
            Edit::Assign { id, param, data } => {
                Self::Assign(id, param, data.map(|it| Json(it.into())))
            }
            #[allow(unreachable_patterns)]
            _ => unreachable!("the fuzzers build this file outside the crate"),
        }
    }
}

impl TryFrom<WireEdit> for CachedEdit {
    type Error = Malformed;

    fn try_from(edit: WireEdit) -> Result<Self, Malformed> {
        Ok(Self::from(match edit {
            WireEdit::Add(id, object) => Edit::Add { id, object: object.without_paths()? },
            WireEdit::Replace(id, object) => Edit::Replace { id, object: object.without_paths()? },
            WireEdit::Remove(id) => Edit::Remove { id },
            WireEdit::Set(id, param, value) => Edit::Set { id, param, value },
            WireEdit::Extend(id, points) => Edit::Extend { id, points },
            WireEdit::Settings(Json(settings)) => Edit::Settings(settings),
            WireEdit::Assign(id, param, data) => {
                Edit::Assign { id, param, data: data.map(|Json(it)| Arc::unwrap_or_clone(it)) }
            }
        }))
    }
}

/// Descriptions leave out and share keys, so they need a format that describes itself.
struct Json<T>(Arc<T>);

impl Json<Object> {
    fn without_paths(self) -> Result<Arc<Object>, Malformed> {
        let by_hash = self.0.assets().all(|asset| asset.hash().is_some());
        by_hash.then_some(self.0).ok_or(Malformed("an object names a file by its path"))
    }
}

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&serde_json::to_vec(&*self.0).map_err(ser::Error::custom)?)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let read = serde_json::from_slice(<&[u8]>::deserialize(from)?);
        read.map(|description| Self(Arc::new(description))).map_err(de::Error::custom)
    }
}

/// The bytes of a datagram, or of any other small message.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every message has a length and text keys")
}

/// The reverse of [`encode`].
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Malformed> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(Malformed("a message could not be read")),
    }
}

/// A message's frames, each encoded only when it is asked for.
pub type Frames = Box<dyn Iterator<Item = Vec<u8>>>;

impl Message {
    /// Its frames, in order.
    pub fn frames(self) -> Frames {
        let frame = match self {
            Message::Alive => WireFrame::Alive,
            Message::Join(request) => WireFrame::Join(request),
            Message::ToAuthority(ToAuthority::Request(request)) => WireFrame::Request(request),
            Message::ToAuthority(ToAuthority::Edit { serial, under, edit }) => {
                WireFrame::Edit { serial, under, edit: edit.into() }
            }
            Message::ToReplica(ToReplica::Notification(notification)) => {
                WireFrame::Notification(notification)
            }
            Message::ToReplica(ToReplica::Edited { by, edit }) => {
                WireFrame::Edited { by, edit: edit.into() }
            }
            Message::Uplink(uplink) => WireFrame::Uplink(uplink),
            Message::Downlink(downlink) => WireFrame::Downlink(downlink),
            Message::Want(hashes) => WireFrame::Want(hashes),
            Message::ToAuthority(ToAuthority::Switch(scene)) => {
                return pieces(Purpose::Switch, &scene);
            }
            Message::ToAuthority(ToAuthority::Revise(scene)) => {
                return pieces(Purpose::Revise, &scene);
            }
            Message::ToReplica(ToReplica::Scene(scene)) => return pieces(Purpose::Replace, &scene),
            Message::ToReplica(ToReplica::Welcome(welcome, scene)) => {
                return pieces(Purpose::Welcome(welcome), &scene);
            }
            Message::Assets(assets) => return chunks(assets),
        };
        Box::new(std::iter::once(encode(&frame)))
    }
}

fn pieces(purpose: Purpose, scene: &Document) -> Frames {
    let (settings, objects) = (Json(scene.settings().clone()), scene.len() as u32);
    let head = encode(&WireFrame::Scene { purpose, settings, objects });
    let objects: Vec<_> = scene.objects().map(|(id, object)| (id, Json(object.clone()))).collect();
    let rest = objects.into_iter().map(|(id, object)| encode(&WireFrame::Object(id, object)));
    Box::new(std::iter::once(head).chain(rest))
}

fn chunks(assets: AssetList) -> Frames {
    let head = encode(&WireFrame::Offer(
        assets.iter().map(|(h, bytes)| (*h, bytes.len() as u64)).collect(),
    ));
    let rest = assets.into_iter().flat_map(|(_, bytes)| {
        let chunk = move |at: usize, bytes: &[u8]| {
            encode(&WireFrame::Chunk(&bytes[at..bytes.len().min(at + CHUNK)]))
        };
        (0..bytes.len().max(1)).step_by(CHUNK).map(move |at| chunk(at, &bytes))
    });
    Box::new(std::iter::once(head).chain(rest))
}

/// Puts one connection's frames back together.
#[derive(Debug)]
pub struct Decoder {
    may_send_bulk: bool,
    scene: Option<PartScene>,
    assets: Option<PartAssets>,
}

#[derive(Debug)]
struct PartScene {
    purpose: Purpose,
    settings: Arc<Settings>,
    objects: Vec<(Id, Arc<Object>)>,
    expected: usize,
    bytes: usize,
}

#[derive(Debug, Default)]
struct PartAssets {
    expected: VecDeque<(AssetHash, u64)>,
    current: Vec<u8>,
    finished: AssetList,
    done: u64,
    total: u64,
}

impl Decoder {
    /// For frames from someone in this role. An authority may send whatever a teacher may.
    pub fn new(sender: Role) -> Self {
        Self { may_send_bulk: sender == Role::Teacher, scene: None, assets: None }
    }

    /// The bytes that the sender may put in one frame.
    pub fn limit(&self) -> usize {
        if self.may_send_bulk { FRAME } else { STUDENT_FRAME }
    }

    /// How far a scene or an offer of assets has come, while one is on its way.
    pub fn progress(&self) -> Option<Progress> {
        let scene = |s: &PartScene| Progress::Scene { done: s.objects.len(), total: s.expected };
        let assets = |a: &PartAssets| Progress::Assets { done: a.done, total: a.total };
        self.scene.as_ref().map(scene).or(self.assets.as_ref().map(assets))
    }

    /// Reads a frame, and returns the message that it completes.
    pub fn push(&mut self, frame: &[u8]) -> Result<Option<Message>, Malformed> {
        Ok(Some(match decode(frame)? {
            WireFrame::Alive => Message::Alive,
            WireFrame::Join(request) => Message::Join(request),
            WireFrame::Request(request) => Message::ToAuthority(ToAuthority::Request(request)),
            WireFrame::Edit { serial, under, edit } => {
                Message::ToAuthority(ToAuthority::Edit { serial, under, edit: edit.try_into()? })
            }
            WireFrame::Notification(notification) => {
                Message::ToReplica(ToReplica::Notification(notification))
            }
            WireFrame::Edited { by, edit } => {
                Message::ToReplica(ToReplica::Edited { by, edit: edit.try_into()? })
            }
            WireFrame::Uplink(uplink) => Message::Uplink(uplink),
            WireFrame::Downlink(downlink) => Message::Downlink(downlink),
            WireFrame::Want(hashes) if hashes.len() <= ASSETS => Message::Want(hashes),
            WireFrame::Want(_) => return Err(Malformed("too many assets were asked for")),
            _ if !self.may_send_bulk => {
                return Err(Malformed("a student sent a scene or an asset"));
            }
            WireFrame::Scene { purpose, settings: Json(settings), objects } => {
                let expected = objects as usize;
                if self.scene.is_some() || expected > Document::MOST_OBJECTS {
                    return Err(Malformed("a scene has too many objects, or interrupts another"));
                }
                self.scene =
                    Some(PartScene { purpose, settings, objects: Vec::new(), expected, bytes: 0 });
                return self.finished_scene();
            }
            WireFrame::Object(id, object) => {
                let scene =
                    self.scene.as_mut().ok_or(Malformed("an object came without a scene"))?;
                scene.bytes += frame.len();
                if scene.bytes > SCENE {
                    return Err(Malformed("the scene is larger than 256 MiB"));
                }
                scene.objects.push((id, object.without_paths()?));
                return self.finished_scene();
            }
            WireFrame::Offer(expected) => {
                let total =
                    expected.iter().fold(0, |sum: u64, (_, size)| sum.saturating_add(*size));
                if self.assets.is_some() || expected.len() > ASSETS || total > ASSET_BYTES {
                    return Err(Malformed("assets are larger than 1 GiB, or interrupt others"));
                }
                self.assets =
                    Some(PartAssets { expected: expected.into(), total, ..Default::default() });
                return Ok(self.finished_assets());
            }
            WireFrame::Chunk(bytes) => {
                self.assets
                    .as_mut()
                    .ok_or(Malformed("bytes came that were not offered"))?
                    .add(bytes)?;
                return Ok(self.finished_assets());
            }
        }))
    }

    fn finished_scene(&mut self) -> Result<Option<Message>, Malformed> {
        let Some(part) = self.scene.take_if(|scene| scene.objects.len() == scene.expected) else {
            return Ok(None);
        };
        let scene = Document::with_ids(Arc::unwrap_or_clone(part.settings), part.objects)
            .map_err(|_| Malformed("the scene is not a valid one"))?;
        Ok(Some(match part.purpose {
            Purpose::Welcome(welcome) => Message::ToReplica(ToReplica::Welcome(welcome, scene)),
            Purpose::Replace => Message::ToReplica(ToReplica::Scene(scene)),
            Purpose::Switch => Message::ToAuthority(ToAuthority::Switch(scene)),
            Purpose::Revise => Message::ToAuthority(ToAuthority::Revise(scene)),
        }))
    }

    fn finished_assets(&mut self) -> Option<Message> {
        let part = self.assets.take_if(|assets| assets.expected.is_empty())?;
        Some(Message::Assets(part.finished))
    }
}

impl PartAssets {
    fn add(&mut self, chunk: &[u8]) -> Result<(), Malformed> {
        let &(hash, size) = self.expected.front().ok_or(Malformed("too many bytes came"))?;
        self.current.extend_from_slice(chunk);
        self.done += chunk.len() as u64;
        if (self.current.len() as u64) < size {
            return Ok(());
        }
        if self.current.len() as u64 > size || blake3::hash(&self.current) != hash.0 {
            return Err(Malformed("an asset does not match its hash"));
        }
        self.expected.pop_front();
        self.finished.push((hash, std::mem::take(&mut self.current).into()));
        Ok(())
    }
}
