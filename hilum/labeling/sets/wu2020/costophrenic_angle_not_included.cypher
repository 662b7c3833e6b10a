// Costophrenic angle not included
// definition: A costophrenic angle is off the film.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'costophrenic_angle_cut_off'})
RETURN f.id AS finding
