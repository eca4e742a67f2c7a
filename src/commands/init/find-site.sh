# Finds the outermost folder in which the build wrote an index.html. Of several, the one named like docs counts.
written() {
  git ls-files --others -x node_modules -x '*venv' -x vendor -x .cache -x .next -x .nuxt -x .svelte-kit \
    -x .vercel -x .netlify -x .tox -- '*/index.html'
  git ls-files -- '*/index.html' | while read -r file; do if [ "$file" -nt .git/HEAD ]; then echo "$file"; fi; done
}
sites=$(written | sed 's|index\.html$||' | LC_ALL=C sort | awk 'NR == 1 || index($0, outer) != 1 { outer = $0; print }')
if [ "$(grep -c . <<<"$sites")" != 1 ]; then
  sites=$(grep -iE 'doc|site|www' <<<"$sites" || true)
fi
if [ "$(grep -c . <<<"$sites")" != 1 ]; then
  echo "The build did not write exactly one folder with an index.html. Set the path in the next step."
  exit 1
fi
echo "folder=$sites" | tee -a "$GITHUB_OUTPUT"
