# Read from the CSV file of names at mapping.path, such as one that a learned mapping left in plots/
_target_: headstart.mappings.file.MappingFile
path: ???
