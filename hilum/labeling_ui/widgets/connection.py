"""What every page does when its connection to the server breaks, and when it comes back."""

# A server that has restarted knows none of the page's fragments, such as a case or a dialog, and drops their events
# without a word until the whole page has run. Streamlit runs it for a step in the browser's history.
# A case goes on without the server, and says so itself, so Streamlit's dialog is closed there.
WATCH_CONNECTION = """<script>{
    const app = document.querySelector('.stApp')
    let wasConnected = true
    window.hilumConnection?.disconnect()
    window.hilumConnection = new MutationObserver(() => {
        const isConnected = app.dataset.testConnectionState === 'CONNECTED'
        if (isConnected && !wasConnected) dispatchEvent(new PopStateEvent('popstate'))
        if (!isConnected && app.querySelector('.case .bar')) {
            document.querySelector('.stDialog [aria-label=Close]')?.click()
        }
        wasConnected = isConnected
    })
    hilumConnection.observe(app, { attributeFilter: ['data-test-connection-state'] })
    hilumConnection.observe(document.body, { childList: true, subtree: true })
}</script>"""
