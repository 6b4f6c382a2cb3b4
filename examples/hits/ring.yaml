circumference_mm: 125.664
sensors:
  ET: {pitch_mm: [0.0289, 0.2]}
  MFL:
    pitch_mm: [0.029, 0.2]
    gaps: [{x_mm: [0, 125.664], y_mm: [11.6, 13.6]}]
  TT: {pitch_mm: [0.469, 0.1258]}
