const int kBlurRadius = 2;
const float kExposure = 1.5;
