// Apices not included
// definition: A lung apex is off the film.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'apices_cut_off'})
RETURN f.id AS finding
