mod api;
mod markup;
