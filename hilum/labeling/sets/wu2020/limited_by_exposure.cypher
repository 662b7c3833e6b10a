// Limited by exposure or penetration
// definition: The film is too light or too dark.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'poor_exposure'})
RETURN f.id AS finding
