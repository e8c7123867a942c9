// What it costs to start any program that is linked to libstdc++.
int main() { return 0; }
