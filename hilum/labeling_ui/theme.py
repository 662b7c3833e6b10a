"""The colours of the app, as Streamlit's settings."""

THEME = {
    "theme.base": "light",
    "theme.primaryColor": "#0f6e84",
    "theme.secondaryBackgroundColor": "#f1f5f7",
}
