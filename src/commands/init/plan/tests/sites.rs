//! Jobs that make a site, whatever program makes it, and docs that have no build.

use super::*;

const HUGO: (&str, &str) = ("hugo.toml", "baseURL = 'https://acme.example.org/kiln/'\n");
const README: (&str, &str) = ("README.md", "# Kiln\n");
const TO_PAGES: &str = "{uses: actions/upload-pages-artifact@v4, with: {path: ./out}}";

fn on_push(steps: &str) -> String {
    format!("on: push\njobs: {{build: {{steps: [{steps}]}}}}")
}

fn uploaded(files: &[(&str, &str)]) -> Value {
    written(files)["jobs"]["docs"]["steps"].as_array().unwrap().last().unwrap()["with"].clone()
}

#[test]
fn a_job_that_publishes_a_folder_is_a_docs_build() {
    for upload in [
        TO_PAGES,
        "{uses: peaceiris/actions-gh-pages@v4, with: {publish_dir: out/, github_token: '${{ secrets.PAT }}'}}",
        "{uses: JamesIves/github-pages-deploy-action@v4, with: {FOLDER: out}}",
        "{uses: cloudflare/wrangler-action@v3, with: {command: pages deploy out --branch main}}",
        "{uses: actions/upload-artifact@v4, with: {name: website, path: out/*}}",
        "{uses: actions/upload-artifact@v4, with: {name: site, path: 'out*'}}",
        "{run: npx netlify deploy --prod --dir=out}",
        "{run: ghp-import -n -p out}",
        "{run: 'rsync -az --delete out/ www@example.org:/srv'}",
    ] {
        let files = [(CI, &*on_push(&format!("run: weave pages out, {upload}")))];
        assert_eq!(steps(&files), ["weave pages out", "actions/upload-artifact"], "{upload}");
        assert_eq!(
            (&uploaded(&files)["path"], &uploaded(&files)["include-hidden-files"]),
            (&json!("out"), &json!(true))
        );
        assert_eq!((inputs(&files), marked(&files)), (json!({"job": "docs", "site-artifact": "docs-site"}), None));
    }
}

#[test]
fn a_package_or_a_report_is_no_site() {
    for upload in [
        "{uses: actions/upload-artifact@v4, with: {name: wheels, path: dist}}",
        "{uses: actions/upload-artifact@v4, with: {path: htmlcov}}",
        "{uses: actions/upload-pages-artifact@v4, with: {path: coverage}}",
        "{uses: JamesIves/github-pages-deploy-action@v4, with: {folder: docs/news, branch: changelog}}",
    ] {
        assert_eq!(inputs(&[README, (CI, &on_push(&format!("run: make, {upload}")))]), json!({"source": "none"}));
    }
}

#[test]
fn a_lasting_artifact_of_every_commit_is_read_where_it_is() {
    let workflow = |more: &str| {
        let upload = format!("{{uses: actions/upload-artifact@v4, with: {{name: pages, path: html, {more}}}}}");
        on_push(&format!("run: weave, {upload}")).replace("on: push", "on: [push, pull_request]")
    };
    let files = [(CI, &*workflow(""))];
    assert_eq!(inputs(&files), json!({"workflow": "ci.yml", "job": "build", "site-artifact": "pages"}));
    assert!(plan(&files).unwrap().describe().contains("Add `workflow_dispatch:`"));
    assert_eq!(inputs(&[(CI, &workflow("retention-days: 1"))])["job"], "docs");
    let optional = workflow("").replace("with:", "if: env.KEY == '', with:");
    assert_eq!(inputs(&[(CI, &optional)])["job"], "docs");
}

#[test]
fn the_site_keeps_its_base_path() {
    let pages = "{id: pages, uses: actions/configure-pages@v5, with: {enablement: true}}";
    let build = "hugo --baseURL ${{ steps.pages.outputs.base_url }}/";
    let files = [HUGO, (CI, &on_push(&format!("{pages}, run: '{build}', run: mv public out, {TO_PAGES}")))];
    assert_eq!(steps(&files), ["actions/configure-pages", build, "mv public out", "actions/upload-artifact"]);
    assert_eq!(written(&files)["jobs"]["docs"]["permissions"], json!({"contents": "read", "pages": "read"}));
    assert!(!text(&files).contains("enablement") && marked(&files).is_none());

    let netlify = ("netlify.toml", "[build]\npublish = 'public'\ncommand = 'hugo -b $DEPLOY_PRIME_URL --gc'\n");
    assert!(steps(&[HUGO, netlify]).contains(&"hugo --gc".to_owned()));
}

#[test]
fn a_value_from_a_step_that_was_left_out_is_marked() {
    let job = "{id: host, uses: acme/login@v1}, run: 'weave --base ${{ steps.host.outputs.path }}'";
    assert!(marked(&[(CI, &on_push(&format!("{job}, {TO_PAGES}")))]).unwrap().contains("weave --base"));
}

#[test]
fn a_script_that_checks_out_another_commit_stops_the_job() {
    let workflow = on_push(&format!("run: sh site.sh, {TO_PAGES}"));
    let mark = |script| marked(&[("site.sh", script), ("notes.txt", ""), (CI, &workflow)]);
    for script in [
        "git checkout v1.0\nweave",
        "git archive main\nweave",
        "git switch --detach $TAG\nweave",
        "git reset --hard origin/main\nhugo",
    ] {
        assert_eq!(mark(script).as_deref(), Some("- run: exit 1"), "{script}");
    }
    for script in [
        "git checkout -- .\nweave",
        "git checkout notes.txt",
        "cd theme\ngit checkout v2",
        "git worktree add $OUT gh-pages 2>&1",
        "hugo\ngit checkout v1",
    ] {
        assert_eq!(mark(script), None, "{script}");
    }
}

#[test]
fn a_tool_that_builds_other_branches_gives_way_to_the_usual_command() {
    let files = [CONF, (CI, &on_push(&format!("run: sphinx-multiversion docs out, {TO_PAGES}")))];
    assert!(steps(&files).contains(&"sphinx-build -b html docs _site".to_owned()));
}

#[test]
fn a_copy_runs_the_steps_of_a_push_on_every_event() {
    let job = "{run: ./preview, if: github.event_name == 'pull_request'}, \
               {run: ./generate, if: \"${{ github.ref == 'refs/heads/main' && !github.event.pull_request.draft }}\"}, \
               {run: ./release, if: \"startsWith(github.ref, 'refs/tags/')\"}, \
               {uses: actions/cache@v4, with: {path: out}}, run: weave";
    let files = [(CI, &*on_push(&format!("{job}, {TO_PAGES}")))];
    assert_eq!(steps(&files), ["./generate", "weave", "actions/upload-artifact"]);
    assert!(!text(&files).contains("refs/heads"));
}

#[test]
fn a_task_named_publish_is_kept_if_it_only_builds() {
    let workflow = on_push(&format!("run: make publish, {TO_PAGES}"));
    assert_eq!(steps(&[("Makefile", "publish:\n\tweave out\n"), (CI, &workflow)])[0], "make publish");
}

#[test]
fn an_action_that_builds_and_publishes_only_builds() {
    let action = "{uses: shalzz/zola-deploy-action@v0.20.0, env: {BUILD_DIR: docs, TOKEN: '${{ secrets.PAT }}'}}";
    let files = [(CI, &*on_push(action))];
    assert_eq!(written(&files)["jobs"]["docs"]["steps"][0]["env"], json!({"BUILD_DIR": "docs", "BUILD_ONLY": true}));
    assert_eq!(uploaded(&files)["path"], "docs/public");

    let files = [(CI, &*on_push("{uses: quarto-dev/quarto-actions/publish@v2, with: {path: docs}}"))];
    assert_eq!(steps(&files)[0], "cd docs && quarto render --output-dir _site");
    assert_eq!(uploaded(&files)["path"], "docs/_site");
}

#[test]
fn the_site_is_handed_over_where_the_log_leaves_links_out() {
    let docusaurus = |version: &str| {
        let package = json!({"dependencies": {"@docusaurus/core": version}}).to_string();
        inputs(&[("docusaurus.config.js", ""), ("package.json", &package), (CI, &running("npx docusaurus build"))])
    };
    assert_eq!(docusaurus("2.4.3")["site-artifact"], "docs-site");
    assert_eq!(docusaurus("^3.7.0"), json!({"workflow": "ci.yml", "job": "build"}));

    assert_eq!(uploaded(&[CONF, (CI, &running("sphinx-build docs out"))])["path"], "out");
    assert_eq!(inputs(&[CONF, (CI, &running("sphinx-build -n docs out"))])["workflow"], "ci.yml");
    let said = plan(&[CONF, (CI, &running("sphinx-build docs /tmp/out"))]).unwrap().describe();
    assert!(said.contains("`site-artifact`") && !said.contains("nitpicky"), "{said}");
}

#[test]
fn a_demo_does_not_stand_in_for_the_manual() {
    let demo = on_push("run: npm run bundle, {uses: actions/upload-pages-artifact@v4, with: {path: demo/dist}}");
    assert_eq!(uploaded(&[CONF, (CI, &demo)])["path"], "_site");
}

#[test]
fn docs_with_no_build_are_read_from_their_sources() {
    let static_pages = on_push("{uses: actions/upload-pages-artifact@v4, with: {path: .}}");
    for files in [&[README][..], &[("guide.rst", "")], &[README, ("a.md", ""), ("index.html", ""), (CI, &static_pages)]]
    {
        let workflow = written(files);
        assert_eq!(inputs(files), json!({"source": "none"}));
        assert_eq!(workflow["jobs"]["xref-guard"]["permissions"].as_object().unwrap().len(), 3);
        assert!(workflow["jobs"].get("docs").is_none());
    }
}

#[test]
fn pages_for_an_unknown_generator_are_not_taken_for_plain_markdown() {
    let post = "---\ntitle: Firing\n---\n";
    let posts = ["p/a.md", "p/b.md", "p/c.md", "p/d.md", "p/e.md"].map(|path| (path, post));
    for files in [
        &posts[..],
        &[README, ("docs/Makefile", "")],
        &[README, ("mix.exs", "{:ex_doc, \">= 0.0.0\", only: :dev}")],
        &[README, ("Sources/Kiln/Kiln.docc/Firing.md", "")],
        &[("config.rb", ""), ("source/a.html.md", "")],
        &[("posts/a.rst", ""), ("templates/post.tmpl", "")],
        &[README, (".travis.yml", "deploy:\n  provider: pages\n")],
    ] {
        assert_eq!(marked(files).unwrap(), "- run: exit 1");
    }
    let files = [README, ("site/package.json", r#"{"scripts": {"build": "weave"}}"#)];
    assert!(steps(&files).contains(&"cd site && npm run build".to_owned()) && marked(&files).is_some());
    assert_eq!(uploaded(&files)["path"], workflow::FOUND_SITE);
}

#[test]
fn a_script_that_publishes_with_the_jobs_token_does_not_get_it() {
    let action = "{uses: julia-actions/julia-docdeploy@v1, env: {GITHUB_TOKEN: '${{ secrets.GITHUB_TOKEN }}'}}";
    let files = [("docs/make.jl", "makedocs()\ndeploydocs()\n"), (CI, &*on_push(action))];
    assert_eq!(written(&files)["jobs"]["docs"]["steps"][0]["env"], json!({"GITHUB_TOKEN": ""}));
    assert_eq!(uploaded(&files)["path"], "docs/build");
}

#[test]
fn a_branch_that_github_pages_builds_is_built_with_its_action() {
    let theme = ("_config.yml", "theme: jekyll-theme-slate\n");
    assert_eq!(steps(&[theme, ("index.md", "---\nlayout: home\n---\n")])[1], "actions/jekyll-build-pages");
    assert_eq!(inputs(&[theme, README]), json!({"source": "none"}));
}

#[test]
fn the_repositorys_own_action_is_followed_in_its_folders() {
    let action = "runs: {steps: [{run: ./prepare, working-directory: a/b}, {run: mdbook build, working-directory: b}]}";
    let job = on_push("uses: ./.github/build");
    let files = [("a/book.toml", ""), ("b/book.toml", ""), (".github/build/action.yml", action), (CI, &job)];
    assert_eq!(uploaded(&files)["path"], "b/book");
}

#[test]
fn the_published_site_is_copied_rather_than_a_preview() {
    let job = "{run: ./preview-path, if: github.event_name == 'pull_request'}, run: weave, \
               {uses: actions/upload-artifact@v4, if: github.event_name == 'pull_request', with: {path: out}}";
    let to_branch = job.replace("actions/upload-artifact", "acme/push-pages");
    for job in [job, &to_branch] {
        assert_eq!(steps(&[(CI, &on_push(&format!("{job}, {TO_PAGES}")))]), ["weave", "actions/upload-artifact"]);
    }
}

#[test]
fn a_site_whose_sources_are_on_another_branch_stops_the_job() {
    let job = on_push(&format!("{{uses: actions/checkout@v5, with: {{ref: demo}}}}, run: hugo, {TO_PAGES}"));
    assert_eq!(marked(&[(CI, &job)]).unwrap(), "- run: exit 1");
    assert_eq!(marked(&[HUGO, (CI, &job)]), None);
}

#[test]
fn a_copy_keeps_its_system_and_does_without_the_hosts_folders() {
    let job = on_push(&format!("run: weave, {TO_PAGES}")).replace("steps:", "runs-on: macOS-latest, steps:");
    assert_eq!(written(&[(CI, &job)])["jobs"]["docs"]["runs-on"], "macOS-latest");
    let netlify = ("netlify.toml", "[build]\npublish = 'out'\ncommand = '/opt/buildhome/bin/weave'\n");
    assert_eq!(steps(&[netlify])[1], "$HOME/bin/weave");
}

#[test]
fn an_action_that_passes_a_secret_on_is_left_out_and_marked() {
    let vault = "{id: vault, uses: acme/vault@v1, env: {KEY: '${{ secrets.KEY }}'}}";
    let files = [(CI, &*on_push(&format!("{vault}, run: weave, {TO_PAGES}")))];
    assert_eq!(marked(&files).unwrap(), "- run: weave");
}

#[test]
fn a_deployment_that_names_no_folder_is_copied_and_its_site_is_looked_for() {
    let job = on_push("run: weave build, run: weave deploy");
    let files = [("content/a.txt", ""), ("templates/page.html", ""), (CI, &job)];
    assert_eq!((&*steps(&files)[0], steps(&files).len()), ("weave build", 3));
    assert_eq!(uploaded(&files)["path"], workflow::FOUND_SITE);
}

#[test]
fn a_release_task_that_loses_its_secret_is_marked() {
    let release = "{run: ./build -t Release, env: {KEY: '${{ secrets.KEY }}'}}";
    assert_eq!(marked(&[(CI, &on_push(&format!("{release}, {TO_PAGES}")))]).unwrap(), "- run: ./build -t Release");
}

#[test]
fn a_run_by_hand_builds_a_baseline_and_is_not_the_required_check() {
    let workflow = written(&[HUGO]);
    assert!(workflow["on"].get("workflow_dispatch").is_some());
    assert!(workflow["jobs"]["xref-guard"]["name"].as_str().unwrap().contains("'workflow_dispatch' && 'baseline'"));
}

#[test]
fn the_folder_that_an_action_publishes_starts_at_its_working_directory() {
    for inputs in ["directory: ./out", "command: pages deploy out"] {
        let upload = format!("{{uses: cloudflare/wrangler-action@v3, with: {{workingDirectory: site, {inputs}}}}}");
        assert_eq!(uploaded(&[(CI, &*on_push(&format!("run: weave, {upload}")))])["path"], "site/out", "{inputs}");
    }
}

#[test]
fn pages_in_mdx_are_built_by_the_package_around_them() {
    let package = r#"{"scripts": {"build": "weave"}}"#;
    let pages = ["a", "b", "c", "d", "e"].map(|name| format!("packages/manual-en/text/{name}.mdx"));
    let mut files = vec![README, ("package.json", package), ("packages/manual-en/package.json", package)];
    files.extend(pages.iter().map(|path| (path.as_str(), "# Page\n")));
    assert!(steps(&files).contains(&"cd packages/manual-en && npm run build".to_owned()), "{:?}", steps(&files));
}

#[test]
fn a_copy_does_without_a_retired_cache_action() {
    let files = [(CI, &*on_push(&format!("uses: actions/cache@v2, run: weave, {TO_PAGES}")))];
    assert_eq!(steps(&files), ["weave", "actions/upload-artifact"]);
}

#[test]
fn a_site_with_an_old_webpack_gets_a_node_that_can_run_it() {
    let node_for = |version: &str| {
        let lock = format!("webpack@^{version}:\n  version \"{version}\"\n");
        let files = [README, ("site/package.json", r#"{"scripts": {"build": "weave"}}"#), ("site/yarn.lock", &lock)];
        written(&files)["jobs"]["docs"]["steps"][1]["with"]["node-version"].clone()
    };
    assert_eq!([node_for("4.42.1"), node_for("5.1.0")], [json!("16"), json!("lts/*")]);
}

#[test]
fn the_site_in_www_comes_before_a_demo() {
    let (settings, package) = ("export default {}", r#"{"scripts": {"build": "astro build"}}"#);
    let mut files = vec![("demo/astro.config.ts", settings), ("packages/www/astro.config.mjs", settings)];
    files.extend([("demo/package.json", package), ("packages/www/package.json", package)]);
    assert_eq!(uploaded(&files)["path"], "packages/www/dist");
}

#[test]
fn the_script_that_comes_to_the_generator_builds_the_site() {
    let built_with = |scripts: Value| {
        let package = json!({"scripts": scripts}).to_string();
        steps(&[README, ("docs/.vuepress/config.js", ""), ("package.json", &package)]).swap_remove(3)
    };
    assert_eq!(built_with(json!({"build": "rollup -c", "docs": "vuepress build docs"})), "npm run docs");
    assert_eq!(built_with(json!({"build": "./pages && npm run b", "b": "vuepress build docs"})), "npm run build");
    assert_eq!(built_with(json!({"build": "tsc", "site:build": "weave"})), "npm run site:build");
}

#[test]
fn a_site_that_needs_a_server_is_saved_from_that_server() {
    let package = ("site/package.json", r#"{"scripts": {"build": "next build"}}"#);
    let files = [README, package, ("site/next.config.mjs", "export default { basePath: '/kiln' }")];
    let saving = &written(&files)["jobs"]["docs"]["steps"][4];
    assert_eq!((&saving["env"]["SERVER"], &saving["env"]["BASE_PATH"]), (&json!("npx next start"), &json!("/kiln")));
    assert_eq!((&uploaded(&files)["path"], marked(&files)), (&json!("${{ runner.temp }}/docs-site"), None));

    let exported = [README, package, ("site/next.config.mjs", "export default { output: 'export' }")];
    assert_eq!(uploaded(&exported)["path"], workflow::FOUND_SITE);
}

#[test]
fn the_packages_that_a_site_needs_from_its_workspace_are_built_first() {
    let package = |name: &str, needs: &str| {
        format!("{:#}", json!({"name": name, "scripts": {"build": "weave"}, "dependencies": {needs: "workspace:*"}}))
    };
    let (site, kiln, clay) = (package("site", "kiln"), package("kiln", "clay"), package("clay", "kiln"));
    let files =
        [README, ("site/package.json", &site), ("lib/kiln/package.json", &kiln), ("lib/clay/package.json", &clay)];
    let builds = ["lib/clay", "lib/kiln", "site"].map(|folder| format!("cd {folder} && npm run build"));
    assert_eq!(steps(&files)[3..6], builds);
}

#[test]
fn a_site_outside_the_pnpm_workspace_installs_its_own_packages() {
    let installs_alone = |workspace| {
        let package = ("apps/site/package.json", r#"{"scripts": {"build": "weave"}}"#);
        let files = [README, package, ("pnpm-lock.yaml", ""), ("pnpm-workspace.yaml", workspace)];
        steps(&files)[2].ends_with("pnpm install --ignore-workspace")
    };
    assert!(installs_alone("packages: [.]") && installs_alone("packages: ['lib/*']"));
    assert!(!installs_alone("packages: ['apps/*']") && !installs_alone("packages: ['./apps/**']"));
}

#[test]
fn an_old_project_gets_a_generator_that_can_read_it() {
    let hugo = |version: &str| steps(&[HUGO, ("netlify.toml", &format!("HUGO_VERSION = \"{version}\""))]).join("\n");
    assert!(hugo("0.92.2").contains("_Linux-64bit.deb") && hugo("0.103.0").contains("_linux-amd64.deb"));
    let mdbook = |settings| steps(&[("book.toml", settings)]).swap_remove(1);
    assert_eq!(mdbook("[book]\nmultilingual = false\n"), "cargo install --locked mdbook@^0.4");
    assert_eq!(mdbook("[book]\nauthors = []\n"), "cargo install --locked mdbook");
}

#[test]
fn a_job_that_publishes_a_server_saves_the_pages_of_that_server() {
    let package = r#"{"scripts": {"build": "vite build"}, "devDependencies": {"@sveltejs/kit": "2"}}"#;
    let publishing = |folder: &str| {
        let job = on_push(&format!("run: npm run build, run: npx wrangler pages deploy web/{folder}"));
        uploaded(&[("web/package.json", package), (CI, &job)])["path"].clone()
    };
    assert_eq!(publishing(".svelte-kit/cloudflare"), "${{ runner.temp }}/docs-site");
    assert_eq!(publishing("build"), "web/build");
}

#[test]
fn the_package_manager_and_node_fit_the_lock_file() {
    let job = |name, lock| {
        let files = [README, ("site/package.json", r#"{"scripts": {"build": "weave"}}"#), (name, lock)];
        written(&files)["jobs"]["docs"]["steps"].to_string()
    };
    let old = job("site/yarn.lock", "# yarn lockfile v1\n\nnode-sass@^4.13.1:\n  version \"4.13.1\"\n");
    assert!(old.contains("cd site && yarn install") && old.contains(r#""node-version":"12""#), "{old}");
    assert!(job("site/yarn.lock", "__metadata:\n").contains("corepack && yarn install"));
    assert!(job("site/pnpm-lock.yaml", "lockfileVersion: '6.0'\n").contains("--global pnpm@8 && pnpm install"));
}

#[test]
fn only_a_site_that_reads_the_token_gets_it() {
    let has_token = |code| {
        let files = [README, ("site/package.json", r#"{"scripts": {"build": "weave"}}"#), ("site/stars.js", code)];
        text(&files).contains("GITHUB_TOKEN: ${{ github.token }}")
    };
    assert!(has_token("fetchStars(process.env.GITHUB_TOKEN)") && !has_token("fetchStars()"));
}

#[test]
fn layouts_show_that_github_pages_builds_a_folder_with_jekyll() {
    let page = ("docs/index.md", "---\nlayout: home\n---\n");
    let files = [("docs/_config.yml", "title: Kiln\n"), ("docs/_layouts/home.html", ""), page];
    assert_eq!(steps(&files)[1], "actions/jekyll-build-pages");
    let job = running("npm run docs");
    assert_eq!(steps(&[&files[..], &[(CI, &*job)]].concat())[1], "actions/jekyll-build-pages");
}

#[test]
fn a_job_that_publishes_benchmarks_builds_no_docs() {
    let job = on_push(&format!("run: weave, {TO_PAGES}"));
    assert_eq!(inputs(&[README, (".github/workflows/benchmarks.yml", &job)]), json!({"source": "none"}));
}

#[test]
fn a_hosts_command_finds_bundler() {
    let netlify =
        ("netlify.toml", "[build]\npublish = 'web/out'\ncommand = 'cd web && bundle install && bundle exec weave'\n");
    assert!(steps(&[netlify])[1].starts_with("sudo gem install bundler"));
}

#[test]
fn a_well_known_configuration_gets_its_generators_usual_command() {
    let nanoc = [("nanoc.yaml", ""), ("Gemfile", "gem 'nanoc'\n"), ("content/a.md", "")];
    assert_eq!(steps(&nanoc)[2], "bundle exec nanoc compile");
    assert_eq!(steps(&[README, ("docs/docfx.json", "{}")])[2], "cd docs && docfx docfx.json");
}

#[test]
fn a_copy_does_without_the_author_that_a_lost_step_names() {
    let key = "{id: key, uses: acme/import-key@v1, with: {key: '${{ secrets.KEY }}'}}";
    let author = "{run: 'git config --global user.name ${{ steps.key.outputs.name }}'}";
    let files = [(CI, &*on_push(&format!("{key}, {author}, run: weave, {TO_PAGES}")))];
    assert_eq!(steps(&files), ["weave", "actions/upload-artifact"]);
}

#[test]
fn vercels_own_installation_is_kept() {
    let vercel =
        r#"{"installCommand": "npm ci --legacy-peer-deps", "buildCommand": "npm run weave", "outputDirectory": "out"}"#;
    assert_eq!(steps(&[("vercel.json", vercel), ("package.json", "{}")])[2], "npm ci --legacy-peer-deps");
}

#[test]
fn a_package_that_the_site_links_by_its_path_is_installed_and_built() {
    let site = ("site/package.json", r#"{"scripts": {"build": "weave"}, "dependencies": {"kiln": "link:.."}}"#);
    let files = [README, site, ("package.json", r#"{"name": "kiln", "scripts": {"build": "tsc"}}"#)];
    assert_eq!(steps(&files)[3..6], ["npm install", "npm run build", "cd site && npm run build"]);
}
