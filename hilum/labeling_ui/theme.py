"""The colours and sizes of the app, as Streamlit's settings. The browser chooses light or dark, as its system does."""

THEME = {
    "theme.headingFontSizes": ["1.75rem", "1.5rem", "1.3rem"],
    "theme.light.primaryColor": "#0f6e84",
    "theme.light.secondaryBackgroundColor": "#f1f5f7",
    "theme.dark.primaryColor": "#1a869e",
    "theme.dark.backgroundColor": "#11171b",
    "theme.dark.secondaryBackgroundColor": "#1d272d",
    "theme.dark.textColor": "#dfe6e9",
    "theme.dark.linkColor": "#5cc0d6",
}
