//! The usual commands of generators for which xref-guard has no rules, and that are no Node package.

use crate::analysis::text::paths;
use crate::analysis::tool::setup::install::gems;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, in_folder};

/// A generator's configuration, and the commands that install the generator and build the site.
pub(super) fn usual_commands<'a>(project: &ProjectFiles<'a>) -> Option<(ProjectFile<'a>, [String; 2])> {
    let found =
        project.files().filter(|file| file.depth() <= 2).filter_map(|file| Some((file, commands(project, file)?)));
    found.min_by_key(|(file, _)| file.depth())
}

fn commands(project: &ProjectFiles, file: ProjectFile) -> Option<[String; 2]> {
    let folder = file.folder();
    let with_gem = |name: &str, task: &str| {
        project.nearest(folder, "Gemfile").filter(|gemfile| gemfile.text.contains(name))?;
        Some([gems(folder), in_folder(folder, &format!("bundle exec {name} {task}"))])
    };
    let with_program = |install: &str, build: &str| Some([install.to_owned(), in_folder(folder, build)]);
    match file.name() {
        "nanoc.yaml" => with_gem("nanoc", "compile"),
        "config.rb" => with_gem("middleman", "build"),
        "docfx.json" => with_program("dotnet tool install --global docfx", "docfx docfx.json"),
        "retype.yml" | "retype.yaml" => with_program("npm install --global retypeapp", "retype build"),
        name if paths::extension(name) == Some("lektorproject") => {
            with_program("pipx install lektor", "lektor build --output-path _site")
        }
        _ => None,
    }
}
