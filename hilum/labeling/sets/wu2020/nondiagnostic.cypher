// Nondiagnostic radiograph
// definition: The film is too poor to be read.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'nondiagnostic'})
RETURN f.id AS finding
