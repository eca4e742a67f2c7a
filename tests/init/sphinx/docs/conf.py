project = "Kiln"
