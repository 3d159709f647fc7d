"""Tables of joint data: text, NumPy and MATLAB."""
