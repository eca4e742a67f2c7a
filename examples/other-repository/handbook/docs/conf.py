project = "Handbook"
extensions = ["sphinx.ext.intersphinx"]
intersphinx_mapping = {"kiln": ("https://docs.example.org/kiln/", None)}
