project = "Kiln"
nitpicky = True
