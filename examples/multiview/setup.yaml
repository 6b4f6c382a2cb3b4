specimen:
  thickness_mm: 26
  longitudinal_m_s: 4700
  shear_m_s: 2260
  density_kg_m3: 8900
couplant:
  speed_m_s: 1480
  density_kg_m3: 1000
  standoff_mm: 44
  angle_deg: 12.9
array: {elements: 32, pitch_mm: 0.63, width_mm: 0.53, frequency_mhz: 5}
region: {x_mm: [26, 38], z_mm: [7, 19], step_mm: 0.25}
defects:
  hole: {kind: hole, diameter_mm: 1}
  crack: {kind: crack, length_mm: 1, tilt_deg: 0}
