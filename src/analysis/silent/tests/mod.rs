mod api;
mod includes;
mod labels;
mod markup;
mod release_notes;
mod rendering;
