//! Opens, resumes and saves a room.
