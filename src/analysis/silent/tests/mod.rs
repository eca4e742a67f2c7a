mod api;
mod markup;
mod rendering;
