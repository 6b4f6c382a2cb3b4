"""The grooved bearing shell of Heideklang and Shokouhi (2016), seen by three sensors."""
