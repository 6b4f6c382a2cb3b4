# Public data. A path is relative to NDTBENCH_DATA, or to the cache.
contact_notch:
  path: bristol/contact_notch_aluminium.mat
  url: https://raw.githubusercontent.com/ndtatbristol/arim/0cee9de26ae995ca80e00bc67801ffb3b1188e44/examples/example-datasets/contact_notch_aluminium.mat
  sha256: c58d25ccaf3081348c392d98a45a5e28809c80c900782a9b60f62d1a7ef2c76f
  licence: MIT licence
  credit: University of Bristol
  cite: bristol_data
exp_data_v7:
  path: bristol/exp_data.mat7.mat
  url: https://raw.githubusercontent.com/ndtatbristol/arim/0cee9de26ae995ca80e00bc67801ffb3b1188e44/tests/data/brain/exp_data.mat7.mat
  sha256: 507586bfa359a2d7fdebf58d9632df88d2c6e98d4018402a329a67e55ecb8cd0
  licence: MIT licence
  credit: University of Bristol
  cite: bristol_data
exp_data_v73:
  path: bristol/exp_data.mat73.mat
  url: https://raw.githubusercontent.com/ndtatbristol/arim/0cee9de26ae995ca80e00bc67801ffb3b1188e44/tests/data/brain/exp_data.mat73.mat
  sha256: 9b529185975df4471d2b52c02839b92d900afd0cb4b50c21faa59e01b4f6e8f0
  licence: MIT licence
  credit: University of Bristol
  cite: bristol_data
copper_block:
  path: synaptus/ArrayCuBlockStationary.mat
  url: https://raw.githubusercontent.com/mh-skjelvareid/synaptus/e2f0b2933f53e89441ff7be0af7b1aa5a79770e3/datasets/ArrayCuBlockStationary.mat
  sha256: ee6e4e2ab7dcfcf18a643859c6784bac724bc2d68a3b093c1c7a50116a189cc2
  licence: GPL-3.0
  credit: M. H. Skjelvareid
  cite: synaptus_data
plane_scan:
  path: synaptus/PlaneScan3D_PlexiAluFBH.mat
  url: https://raw.githubusercontent.com/mh-skjelvareid/synaptus/e2f0b2933f53e89441ff7be0af7b1aa5a79770e3/datasets/PlaneScan3D_PlexiAluFBH.mat
  sha256: 1c97778e945587e24019a68f6f4d9fbe19cda86699973084343ad1fa640312aa
  licence: GPL-3.0
  credit: M. H. Skjelvareid
  cite: synaptus_data
