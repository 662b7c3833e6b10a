import getpass


def test_an_export_is_logged_without_its_query(site, run, tmp_path):
    of_one_patient = "MATCH (r:Report) WHERE r.id IN ['r118', 'r119'] RETURN r.id AS report"
    run("export", "set", "-w", site.path, "--min-subjects", 5, "--with-text", "--where", of_one_patient)
    last = site.reviewers.log.table().iloc[-1].drop("at").tolist()
    what = f"{tmp_path / 'set'}: 2 reports of 1 patients, with text, no images, real ids"
    assert last == [getpass.getuser(), "command", "export", what]
