// Limited by motion
// definition: Movement has blurred the film.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'motion'})
RETURN f.id AS finding
