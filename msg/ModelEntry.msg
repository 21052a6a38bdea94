# One entry of a model file. An array's name always stands for the same content.
string name
uint8[] data
