site_name: Kiln
site_url: https://docs.example.org/kiln/
