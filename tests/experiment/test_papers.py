"""A few trials of the papers' experiments on the real recordings."""

from rigs import run


def test_mrmi_on_cwru(real_data, caplog):
    table = run("cwru_imbalanced", only=["No adaptation", "Z-score only", "MRMI"], trials=1)
    plain, scaled, mrmi = table.groupby("method", sort=False)["accuracy"].mean()
    assert plain < 93 < scaled < 98.5 < mrmi
    assert "Case Western Reserve" in caplog.text


def test_tcaplms_on_cwru(real_data):
    rows = ["RFS-TCAPLMS-SVM", "RFS-PSFFC-TCAPLMS-SVM"]
    table = run("cwru_tcaplms", only=rows, tasks=["Train->3hp"], trials=3)
    assert table.groupby("method")["accuracy"].mean().min() >= 99


def test_tcaplms_gains_across_speeds(real_data, caplog):
    table = run(
        "sqi_mfs_tcaplms", only=["RFS-SVM", "RFS-TCAPLMS-SVM"], tasks=["Train->900rpm"], trials=3
    )
    plain, adapted = table.groupby("method", sort=False)["accuracy"].mean()
    assert adapted > plain + 10
    assert "Harbin" in caplog.text
