"""A module for each page. Each has one public function, `draw(context)`, and is listed in `app.py`."""
