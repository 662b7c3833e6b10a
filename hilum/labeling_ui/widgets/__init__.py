"""The parts that pages are made of. They only draw, and none imports a screen.

Whatever a user or a report wrote goes through `text.escape_markdown` or `html.escape` before it is drawn.

For any page:   style, text, flags, shortcuts, notices, confirm_dialog, progress_bar, tables, address, links,
                example_sentences, title_with_choice, connection
For decisions:  proposing, effects, change_controls, cluster_terms, cluster_suggestions, proposal_card, decision_history
For reports:    upload, report_view, report_cells, report_text
For cases:      task_choice, task_links, case_view, case_component, image_viewer, reader_change, blinding
Charts:         patients_chart, hierarchy_chart
"""
