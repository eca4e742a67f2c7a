project = "Kiln"
html_baseurl = "https://docs.example.org/kiln/"
