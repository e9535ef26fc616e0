# The MRMI paper's gear experiment (Table 5, Figure 8), for someone who holds its recordings.
# In manifest.csv, put your own file names and fill in rate_hz, which the paper does not give.
dataset: {manifest: manifest.csv}
window: 1200
classes: [normal, pitting, wear, wear_pitting, wear_broken]
domains:
  A: {load: A}
  B: {load: B}
  C: {load: C}
sampling:
  A: [100, 40, 30, 20, 10]
  B: [50, 15, 10, 15, 10]
  C: 100
methods:
  No adaptation: {method: none}
  DAFD: {method: dafd}
  GFK: {method: gfk, components: 5}
  TJM: {method: tjm, components: 5}
  ARTL: {method: artl}
  DANN: {method: dann}
  MRMI: {method: mrmi}
  Auto: {method: auto}
