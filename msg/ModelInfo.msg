# The model in use. Latched, and published again after every change.
string source          # the name or path that it was loaded from
string method
string[] targets       # targets[0] is the mask's; targets[i] is i + 1 in ~/labels
SampleInfo[] samples   # oldest first
bool has_prior         # it knows its first target without samples, as a shipped model does
bool saved             # false: the last edit is not on disk, and a restart would lose it
uint64 revision        # as in ~/status
